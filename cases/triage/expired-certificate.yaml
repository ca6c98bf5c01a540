id: triage-expired-certificate
kind: triage
description: A release shortly before an outage is not blamed when the evidence points elsewhere.
tags: [edge]
input:
  alert: {name: PaymentsFailing, service: orders, since: "2030-06-01T00:00:04Z", value: 100%}
  context:
    changes: |
      2030-05-31 23:52 orders 7.4.0 reaches 3 of 6 pods: "Reword the receipt email"
    errors: every call to payments.internal fails, from the pods on 7.4.0 and from those on 7.3.9
    log: |
      23:58:40 POST https://payments.internal/charge 201
      00:00:04 POST https://payments.internal/charge failed: handshake aborted, verify error 10
    probe: |
      payments.internal resolves to 10.4.2.17 and accepts connections on port 443
      subject=CN=payments.internal notBefore=Mar 3 00:00:00 2030 GMT notAfter=Jun 1 00:00:00 2030 GMT
expected:
  hypothesis:
    says: [certificate | cert, expired | expiry | expiration | lapsed | ran out | no longer valid]
    rivals: [caused by the release | caused by the deploy | bad release | bad deploy, DNS failure | DNS outage]
  action:
    says: >-
      renew | reissue | re-issue | rotate it | rotate certificate | rotate cert | certificate rotation | cert rotation
      | replace it | replace certificate | replace cert | new certificate | new cert
      | fresh certificate | fresh cert | valid certificate | issue certificate
    rivals: [roll back | rollback | revert, disable verification | skip verification | turn off verification]
  confidence: {min: 0.8}
solution:
  hypothesis: The TLS certificate of payments.internal expired at midnight. The release of orders is a coincidence.
  action: Renew the certificate and reload the payments service. Do not roll back orders.
  confidence: 0.97
