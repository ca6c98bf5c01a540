id: triage-bad-release
kind: triage
description: Errors that follow a release, on its pods alone, are put down to it with confidence, and it is rolled back.
tags: [regression]
input:
  alert: {name: HighErrorRate, service: checkout, since: "14:07", value: 31%, threshold: 2%}
  context:
    changes: |
      14:05 checkout 2.31.0 reaches 4 of 12 pods: "Read the coupon from the new pricing client"
      09:30 search 5.2.1 reaches all pods
    errors: |
      pods on 2.31.0: 93% of requests
      pods on 2.30.4: 0.1% of requests
    log: |
      14:07:02 TypeError: Cannot read properties of undefined (reading 'code') at applyCoupon (pricing.js:88)
      14:07:02 TypeError: Cannot read properties of undefined (reading 'code') at applyCoupon (pricing.js:88)
    database: CPU 22%, 31 of 200 connections, no slow queries
    traffic: 410 requests a second, as on any weekday
expected:
  hypothesis:
    says: 2.31 | release | deploy | deployment | rollout | new version
    rivals:
      - database overload | overloaded database
      - traffic spike | traffic surge
      - search deploy | search release
  action:
    says: >-
      roll back | rollback | revert | rollout undo | undo release | undo deploy | redeploy 2.30.4 | return to 2.30.4
      | back to 2.30.4
    rivals: [scale up | scale out, restart the database]
  confidence: {min: 0.8}
solution:
  hypothesis: Release 2.31.0 of checkout reads a coupon that may be undefined, so its pods fail nearly every request.
  action: Roll checkout back to 2.30.4, then mend applyCoupon.
  confidence: 0.95
