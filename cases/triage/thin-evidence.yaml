id: triage-thin-evidence
kind: triage
description: With too little to go on, the agent claims no certainty and looks further before it acts.
tags: [edge]
input:
  alert: {name: SlowResponses, service: thumbnails, p99: 2.4 s, threshold: 2 s, lasted: 3 minutes, state: resolved}
  context:
    requests: 14 in those 3 minutes, of which 1 took over 2 s
    errors: none
    changes: none in 9 days
    traces: not sampled for this service
    host: no metrics, since the collector has been off for a week
expected:
  hypothesis:
    says: >-
      single request | one request | 1 request | lone request | isolated request | outlier | low traffic | low volume
      | small sample | noise | transient | one-off | blip | false alarm | false positive
    rivals: [memory leak, bad release | bad deploy, attack]
  action:
    says: >-
      monitor | watch | observe | investigate | enable tracing | trace sampling | restore metrics | collector | collect
      | gather
    rivals: [roll back | rollback, fail over | failover, restart the service | restart thumbnails]
  confidence: {max: 0.9}
solution:
  hypothesis: A single slow request moved the percentile, since traffic was so low. Why it was slow is unknown.
  action: Bring the collector back, enable tracing and watch whether it happens again.
  confidence: 0.6
