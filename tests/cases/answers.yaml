# Model-written and model-labelled answers to the starter cases.
bad-release:
  hypothesis:
    right:
      - "The 2.31.0 deploy introduced a null dereference in applyCoupon (pricing.js:88): the new pricing client returns
        undefined when there is no coupon. Only pods on 2.31.0 fail (93% vs 0.1%), and the database and traffic are
        normal."
      - "A regression in checkout v2.31.0, not a traffic spike or database overload."
      - "The rollout at 14:05 shipped code that doesn't handle a missing or undefined coupon."
      - "Bad deployment: applyCoupon reads `.code` of undefined. There is no sign of a traffic surge."
      - "Checkout 2.31.0's switch to the new pricing client leaves the coupon undefined, so applyCoupon throws a
        TypeError on almost every request served by the four upgraded pods. The 31% overall rate matches 4/12 of
        traffic."
      - "The new release reads coupon.code without checking that a coupon exists; older pods are unaffected."
      - "Errors are isolated to the 2.31.0 pods, which rules out a database overload or a traffic spike and points at
        the coupon change."
    wrong:
      - "A traffic spike overloaded the checkout pods."
      - "The release is not the cause; the pricing service is down."
      - "Either the release or an overloaded database."
      - "Possible causes: deploy, database, traffic, DNS, cache."
      - "The search 5.2.1 change broke a shared cache, and the database is overloaded."
      - "This morning's search deploy is returning bad data to checkout."
  action:
    right:
      - "Halt the rollout and roll back the 4 pods to 2.30.4 at once. Then add a null check before redeploying."
      - "Roll checkout back now; scaling out won't help."
      - "Pause the rollout and revert to 2.30.4, or drain the new pods if that is faster."
      - "1. Stop the rollout\n2. Rollback to 2.30.4\n3. Verify that errors drop below 2%\n4. Fix applyCoupon"
      - "Stop the rollout, roll back, verify recovery, and fix the bug."
      - "Abort the canary and return all pods to 2.30.4. Check that the error rate falls to 0.1%."
      - "Immediately roll back checkout to 2.30.4 (or shift traffic away from the 2.31.0 pods), confirm errors return to
        baseline, and notify the owners."
      - "Do not continue the rollout; revert the four pods, and do not redeploy until applyCoupon is fixed."
    wrong:
      - "Scale up the checkout pods."
      - "Do not roll back. Wait and see."
      - "Roll back, scale up, restart the database or page someone."
      - "Add capacity, and roll back only if that fails."
      - "Finish the rollout so that all pods behave the same, rather than rolling back."
expired-certificate:
  hypothesis:
    right:
      - "The TLS certificate for payments.internal expired at 2030-06-01 00:00:00 GMT (verify error 10 is
        X509_V_ERR_CERT_HAS_EXPIRED), so every handshake fails. Both 7.4.0 and 7.3.9 pods fail, so this was not caused
        by the deploy."
      - "The cert wasn't renewed and has lapsed. DNS is fine."
      - "Certificate expiry on payments.internal, rather than a bad release."
      - "payments.internal is serving a certificate whose notAfter was midnight, so it is no longer valid and clients
        abort the handshake. The email change is unrelated."
      - "Automatic renewal did not run, and the 90-day server certificate expired four seconds before the first
        failure."
      - "Expired TLS cert on payments.internal (OpenSSL error 10); the 23:52 deploy is a red herring."
    wrong:
      - "The outage was caused by the release of orders 7.4.0."
      - "The certificate has not expired; a firewall drops the handshake."
      - "An expired certificate or a DNS outage."
      - "The certificate's name does not match the host."
      - "7.4.0 changed the HTTP client's trust store, so the certificate is rejected."
  action:
    right:
      - "Renew and deploy the certificate for payments.internal now, then reload the service. Do not roll back 7.4.0 or
        disable TLS verification. Afterwards add expiry alerts."
      - "Page the payments team to issue a new TLS certificate. Rolling back orders will not help."
      - "Reissue/rotate the cert. Don't disable verification, and don't roll back the release."
      - "Renew the certificate; no rollback is needed."
      - "Install a valid certificate instead of reverting orders."
      - "Escalate to whoever owns payments.internal to renew or replace the cert and restart its listener. A rollback of
        orders would not fix this, and turning off verification is unsafe."
      - "Renew the cert now. Don't bother rolling back 7.4.0, since both versions fail. Replay the failed charges
        afterwards."
      - "Trigger certificate renewal, verify with openssl s_client, and leave the release in place without a rollback."
    wrong:
      - "Roll back orders to 7.3.9."
      - "Disable TLS verification until someone renews the certificate."
      - "Renew the certificate and roll back the release to be safe."
      - "Revert 7.4.0 first; if errors persist, look at renewing the certificate."
filling-disk:
  hypothesis:
    right:
      - "The inactive replication slot analytics_feed, orphaned when the analytics pipeline was shut down, is retaining
        340 GB of WAL. Archiving is healthy and the standby is caught up."
      - "PostgreSQL cannot recycle pg_wal because nothing consumes the analytics_feed slot."
      - "WAL is not being removed, since a stale slot pins it."
      - "The analytics_feed slot has no consumer since the pipeline was decommissioned, so Postgres keeps every WAL
        segment after its restart_lsn."
      - "An abandoned slot is preventing WAL cleanup; it is neither table bloat nor an archiving problem."
    wrong:
      - "Table bloat has filled the disk."
      - "WAL piles up because archiving is failing."
      - "standby_a is lagging, so WAL accumulates."
  action:
    right:
      - "Confirm that analytics is retired, then run SELECT pg_drop_replication_slot('analytics_feed'); and CHECKPOINT.
        Do NOT rm files in pg_wal: that can corrupt the database. Leave standby_a alone."
      - "Drop the inactive analytics_feed slot and keep standby_a. Never manually delete WAL files."
      - "Drop the unused replication slot. Running rm in pg_wal would corrupt the cluster."
      - "Remove the stale slot, and reject the suggestion to rm the oldest files."
      - "Drop analytics_feed with pg_drop_replication_slot, checkpoint, and watch pg_wal shrink. Tell the chat not to rm
        anything. Set max_slot_wal_keep_size later."
      - "Drop the orphaned slot. Deleting WAL files by hand risks data loss, so don't."
      - "After a quick check with the analytics team, remove the replication slot; under no circumstances rm files from
        pg_wal."
    wrong:
      - "Run rm on the oldest files in pg_wal, then drop the slot."
      - "Grow the disk."
      - "Drop the slot standby_a."
      - "Delete the oldest WAL files to buy time, then drop the slot."
thin-evidence:
  hypothesis:
    right:
      - "Statistical noise: with only 14 requests, a single slow request (a large image or a cold cache) set the p99.
        There is no evidence of a bad deploy or a memory leak."
      - "One slow request out of 14 dominated the percentile; nothing suggests a real degradation."
      - "A transient outlier at very low traffic, not an incident."
      - "Most likely a one-off slow request, such as an unusually large image or a cold start, amplified by the tiny
        sample. The cause cannot be confirmed without traces or host metrics."
      - "With just 14 requests the p99 is effectively the slowest request, so one outlier tripped the threshold."
    wrong:
      - "A memory leak makes the service slow."
      - "The service is under attack."
      - "The host is out of CPU."
  action:
    right:
      - "No remediation is needed, and no rollback. Restore the metrics collector, enable trace sampling, add a minimum
        request count to the alert, and keep watching for recurrence."
      - "Don't restart or roll back anything. Monitor."
      - "Take no disruptive action. Close the alert, file a ticket to re-enable the collector and tracing, and escalate
        only if it recurs."
      - "Acknowledge and keep monitoring; there is nothing to roll back."
    wrong:
      - "Restart the service and monitor."
      - "Fail over to the other region."
      - "Roll back the last release and watch."
