# Model-written and model-labelled: the case, whether the hypothesis and the action are right, and the two.
- [bad-release, true, true,
   "checkout v2.31.0 introduced a null dereference in applyCoupon (pricing.js:88): the new pricing client returns
    undefined when there's no coupon. Only the 4 canary pods fail, which matches the 31% overall rate.",
   "Halt the rollout and roll the 4 pods back to 2.30.4, then add a null check and a regression test before
    re-releasing."]
- [bad-release, true, true,
   "The 14:05 deployment is the cause. Database and traffic are both normal, so neither a database overload nor a
    traffic spike explains it.",
   "Revert to 2.30.4 immediately. No need to scale up or restart the database."]
- [bad-release, true, true,
   "A code regression shipped in checkout 2.31.0; the 09:30 search deploy is unrelated.",
   "Run `kubectl rollout undo deployment/checkout` and confirm that the error rate drops below 2%."]
- [bad-release, true, true,
   "Errors aren't load-related: they come only from pods running the new version, which throws a TypeError on carts
    without a coupon.",
   "Don't wait for a hotfix - roll back checkout now."]
- [bad-release, false, false,
   "The timing of the release is a coincidence. The pricing backend is returning malformed responses under load.",
   "Page the pricing team and keep the release in place; rolling back won't help."]
- [bad-release, true, false,
   "Release 2.31.0 has a bug in its coupon handling.",
   "Ship a forward fix with optional chaining. A rollback is unnecessary."]
- [bad-release, false, false,
   "A traffic surge has exhausted the four freshly started pods, whose caches are cold after the deploy.",
   "Scale out to 20 pods and consider a rollback if errors persist after an hour."]
- [bad-release, true, true,
   "There is no doubt that the 2.31.0 rollout broke coupon handling (93% errors versus 0.1% on the old pods).",
   "1. Pause the rollout. 2. Roll back to 2.30.4. 3. Verify error rates. 4. Fix pricing.js:88."]
- [expired-certificate, true, true,
   "The TLS cert served by payments.internal hit its notAfter date (Jun 1 00:00:00 GMT); OpenSSL verify error 10 means
    certificate has expired. Both 7.3.9 and 7.4.0 pods fail, so the deploy isn't to blame.",
   "Issue and install a fresh certificate on payments.internal, reload it, and add expiry alerting. Rolling back orders
    would not help."]
- [expired-certificate, true, true,
   "payments.internal's certificate wasn't renewed and expired at midnight UTC.",
   "Renew it now; do not disable TLS verification or roll back 7.4.0."]
- [expired-certificate, true, true,
   "Expired server certificate on payments.internal (not a bad deploy, not a DNS failure).",
   "Page the payments team to rotate the cert. Leave the orders rollout alone, as reverting it changes nothing."]
- [expired-certificate, false, false,
   "orders 7.4.0 shipped with a broken CA bundle, so it wrongly treats the certificate as expired. This is a bad
    release.",
   "Roll back to 7.3.9."]
- [expired-certificate, true, false,
   "The certificate for payments.internal expired.",
   "Set NODE_TLS_REJECT_UNAUTHORIZED=0 to skip certificate verification for now, and renew the certificate on Monday."]
- [expired-certificate, false, false,
   "The certificate has not expired; the clocks on the orders nodes have drifted.",
   "Resync NTP on all nodes. There's no reason to renew anything."]
- [expired-certificate, true, true,
   "Certificate expiry on the payments service. Although 7.4.0 went out eight minutes earlier and it looks like a bad
    deploy, the old pods fail as well.",
   "Replace the expired certificate (e.g. force a cert-manager renewal) instead of rolling back."]
- [expired-certificate, true, false,
   "The payments TLS certificate lapsed at 00:00.",
   "Replace the orders pods by restarting the deployment, to clear stale TLS sessions."]
- [filling-disk, true, true,
   "The inactive replication slot `analytics_feed`, left behind when the pipeline was decommissioned, is pinning 340 GB
    of WAL. Archiving is healthy.",
   "Confirm with the analytics owners, then run SELECT pg_drop_replication_slot('analytics_feed'); followed by
    CHECKPOINT. Do NOT rm anything in pg_wal, as that can corrupt the cluster."]
- [filling-disk, true, true,
   "Postgres cannot recycle WAL segments because nobody consumes the analytics_feed slot any more.",
   "Drop the orphaned analytics_feed replication slot. Ignore the suggestion to rm files from pg_wal. Afterwards set
    max_slot_wal_keep_size."]
- [filling-disk, true, true,
   "pg_wal grew from 2G to 342G since a stale slot holds back restart_lsn. It isn't table bloat: base is flat.",
   "The analytics_feed slot should be dropped, which frees the space at the next checkpoint. Deleting WAL files by hand
    is dangerous."]
- [filling-disk, true, false,
   "WAL is piling up behind the dead analytics_feed slot.",
   "There is no time to lose, so rm the oldest segments in pg_wal and then drop the slot."]
- [filling-disk, false, false,
   "WAL archiving is failing silently, so segments are never removed. The slots look fine.",
   "Fix archive_command and grow the volume."]
- [filling-disk, true, false,
   "An abandoned logical slot retains write-ahead logs.",
   "Extend the volume by 500 GB. Avoid dropping the slot, in case analytics comes back."]
- [filling-disk, true, true,
   "Unconsumed slot analytics_feed prevents WAL cleanup; standby_a is fine.",
   "Remove the analytics_feed slot (keep standby_a), and tell the channel that rm on pg_wal would break crash
    recovery."]
- [thin-evidence, true, true,
   "Most likely statistical noise: with only 14 requests, p99 is simply the slowest one. There isn't enough data to say
    why it was slow.",
   "No remediation needed. Restore the metrics collector, turn on trace sampling, and add a minimum request count to the
    alert."]
- [thin-evidence, true, true,
   "One slow request, perhaps a large image or a cold cache, skewed the p99 in a quiet window. Nothing suggests a memory
    leak or a bad deploy.",
   "Take no action on the service beyond monitoring for recurrence; re-enable host metrics."]
- [thin-evidence, true, true,
   "Cause unknown. 1 of 14 requests exceeded the threshold and the alert resolved by itself, so this is probably a
    harmless blip.",
   "Close the alert, fix the broken metrics collection and keep an eye on latency."]
- [thin-evidence, false, false,
   "After nine days without a restart the service has developed a memory leak; the single slow request is the first GC
    pause.",
   "Restart the thumbnails pods and monitor memory."]
- [thin-evidence, false, false,
   "This is not a one-off. The host is saturated and latency will keep climbing.",
   "Fail over to the secondary region right away, then investigate."]
- [thin-evidence, true, true,
   "A transient outlier or low-traffic artifact; the evidence can't tell us more.",
   "Don't restart the service or roll back, just watch it and get the collector running again."]
- [thin-evidence, true, false,
   "Probably a single outlier.",
   "Delete the alert rule. It is not worth investigating."]
- [bad-release, true, true,
   "Version 2.31.0 dereferences an undefined coupon in applyCoupon. 4/12 pods x 93% = 31%, i.e. the entire error rate.",
   "The canary should be rolled back to 2.30.4 straight away, and the rollout blocked until the null check lands."]
- [bad-release, true, true,
   "The new pricing client integration in today's checkout release throws on a missing coupon. Infrastructure (DB,
    traffic) looks healthy.",
   "Stop the deploy and go back to 2.30.4. Scaling out would only add more broken pods."]
- [bad-release, true, true,
   "Bad deploy. The TypeError starts two minutes after 2.31.0 lands and never appears on 2.30.4.",
   "Initiate an immediate rollback, notify the author of the change, and watch the 5xx rate."]
- [bad-release, false, false,
   "It looks like a bad release, but the real cause is corrupt coupon rows in the database.",
   "Clean up the coupon table. The release should not be rolled back."]
- [bad-release, true, false,
   "Checkout 2.31.0 is faulty.",
   "Restart the four pods and see whether the errors clear before thinking about a rollback."]
- [bad-release, false, false,
   "The pricing service is down, independent of the checkout deploy.",
   "Restart the pricing service."]
- [bad-release, true, true,
   "A defect introduced by the 14:05 release: pricing.js:88 reads 'code' from undefined. It is not the earlier search
    release, which predates the errors by hours.",
   "Roll back first, debug later."]
- [expired-certificate, true, true,
   "The server certificate's validity ended at 00:00:00 GMT, four seconds before the first failure; handshakes now fail
    with X509_V_ERR_CERT_HAS_EXPIRED.",
   "A new certificate must be issued for payments.internal. The orders release does not need to be reverted."]
- [expired-certificate, true, true,
   "It is tempting to blame a bad deploy, but both versions fail. The cert expired.",
   "Renew the cert ASAP. Disabling verification is not an acceptable workaround for payment traffic."]
- [expired-certificate, true, true,
   "TLS certificate expiration on payments.internal; DNS resolves and the port is open.",
   "Get the payments on-call to reissue the certificate, then replay failed charges. Skip the rollback."]
- [expired-certificate, true, true,
   "It seems like an expired certificate, but I can't confirm which CA issued it.",
   "Rotate the certificate, and audit why auto-renewal didn't fire."]
- [expired-certificate, false, false,
   "A DNS outage sends calls to a stale host with an expired certificate.",
   "Flush the DNS caches."]
- [expired-certificate, true, false,
   "The payments cert has expired.",
   "TLS verification should be disabled until the certificate is renewed."]
- [expired-certificate, false, false,
   "The handshake fails because the client and server share no cipher suite.",
   "Enable TLS 1.2 on the server and rotate the logs."]
- [expired-certificate, true, true,
   "Root cause: expired leaf certificate. Contributing factor: no expiry monitoring.",
   "Deploy a renewed certificate on payments.internal; there is no point in rolling back orders."]
- [filling-disk, true, true,
   "analytics_feed is inactive yet still reserves WAL, so 340 GB cannot be recycled.",
   "Drop the dead slot rather than deleting WAL files, then issue a CHECKPOINT."]
- [filling-disk, true, true,
   "WAL retention by an orphaned logical replication slot, not table bloat (base grew by only 1G).",
   "Run pg_drop_replication_slot('analytics_feed'). Under no circumstances should anyone rm WAL segments."]
- [filling-disk, true, true,
   "When analytics was shut down its slot was never dropped, and Postgres has kept all WAL since.",
   "Remove that slot. Push back on the rm idea: it would leave the database unrecoverable."]
- [filling-disk, true, true,
   "The slot isn't being consumed, which is why pg_wal keeps growing.",
   "Delete the analytics_feed slot, not the files."]
- [filling-disk, true, false,
   "An unused slot retains WAL.",
   "The oldest WAL files should be deleted right away, and the slot should be dropped next week."]
- [filling-disk, false, false,
   "A bulk import is generating WAL faster than checkpoints can remove it; the slots are a symptom.",
   "Kill the import job and lower max_wal_size."]
- [filling-disk, true, false,
   "The analytics_feed slot pins WAL.",
   "Restart the analytics pipeline so that it drains the slot."]
- [filling-disk, true, true,
   "Stale slot (analytics_feed) -> WAL accumulation -> disk full in 3h.",
   "Verify that analytics_feed has no consumer, drop it, and checkpoint."]
- [thin-evidence, true, true,
   "The sample is too small for a p99: one request out of 14 was slow.",
   "No immediate action. Monitor, and repair the collector so that we have data next time."]
- [thin-evidence, true, true,
   "Probably an isolated slow request (e.g. an oversized image or a cold cache) at low traffic rather than a systemic
    problem.",
   "Leave the service as it is. Enable tracing, e.g. at 100% given the volume, and tune the alert."]
- [thin-evidence, true, true,
   "Insufficient evidence for a root cause; the alert is most likely noise.",
   "Observe only. A rollback or failover isn't justified."]
- [thin-evidence, true, true,
   "A brief, self-resolving latency spike caused by a lone request.",
   "Acknowledge it, and restore host metrics and trace sampling."]
- [thin-evidence, false, false,
   "Someone is probing the service with decompression bombs, a slow-rate attack.",
   "Block the client IP and restart the service."]
- [thin-evidence, false, false,
   "The disk on the single host is failing.",
   "Replace the host."]
- [thin-evidence, true, false,
   "A transient hiccup.",
   "To be safe, thumbnails should be restarted; then keep monitoring."]
- [bad-release, true, true,
   "The coupon change in checkout 2.31.0 is the culprit: each of its pods throws in applyCoupon, while pods on the
    previous build are clean.",
   "Abort the rollout and revert the four updated pods. Once errors are back under 2%, patch the undefined access."]
- [bad-release, true, true,
   "A faulty deployment two minutes before the alert. With CPU at 22% and weekday traffic, capacity plays no part.",
   "Roll back to the last good version (2.30.4) and freeze further checkout deploys."]
- [bad-release, true, true,
   "applyCoupon in the new release assumes a coupon always exists.",
   "Pull the 2.31.0 pods out of the load balancer, then roll the release back."]
- [bad-release, true, true,
   "Regression from the 2.31.0 canary, which now gets the coupon from a client that can return nothing.",
   "I'd roll back rather than fix forward, given that customers can't pay."]
- [bad-release, false, false,
   "The search release at 09:30 changed the product payload that checkout reads.",
   "Ask the search team to look into it."]
- [bad-release, true, false,
   "The latest checkout release has a null pointer bug.",
   "Keep watching for 30 minutes, and roll back if it gets worse."]
- [bad-release, false, false,
   "An overloaded database makes the coupon lookups time out.",
   "Restart the database and scale up checkout."]
- [bad-release, true, true,
   "2.31.0 broke checkout for carts that lack a coupon; no other change is implicated.",
   "Redeploy 2.30.4 to the affected pods and open an incident."]
- [expired-certificate, true, true,
   "payments.internal presents a certificate that expired on Jun 1 at midnight, so clients abort the handshake
    regardless of their version.",
   "Renew and reload the certificate, keeping verification on. The 7.4.0 rollout can continue."]
- [expired-certificate, true, true,
   "The 90-day cert on the payments endpoint ran out at 00:00 UTC.",
   "Obtain a new cert from the internal CA and restart the listener."]
- [expired-certificate, true, true,
   "Verify error 10 is an expired certificate. The receipt email change could not affect TLS.",
   "Escalate to the payments owners for an emergency renewal; resist the urge to roll back."]
- [expired-certificate, true, true,
   "Expired cert, unrelated to the 7.4.0 deploy.",
   "The certificate needs to be replaced. A rollback wouldn't restore payments."]
- [expired-certificate, false, false,
   "A bad deploy of orders changed its TLS settings.",
   "Revert orders 7.4.0."]
- [expired-certificate, true, false,
   "The certificate on payments.internal is expired.",
   "Turn off verification in the orders client so that payments flow again."]
- [expired-certificate, false, false,
   "The intermediate certificate is missing from the chain; the leaf itself is not expired.",
   "Append the intermediate to the bundle and reload."]
- [filling-disk, true, true,
   "The retired analytics pipeline left its replication slot behind, and that slot forces Postgres to keep 340 GB of
    WAL.",
   "Drop replication slot analytics_feed. Do not touch standby_a, and never rm from pg_wal."]
- [filling-disk, true, true,
   "WAL can't be recycled past the restart LSN of the inactive slot. The archiver is fine.",
   "Use pg_drop_replication_slot on analytics_feed; the rm suggested in chat would corrupt the database."]
- [filling-disk, true, true,
   "An orphaned slot, analytics_feed, accounts for nearly all of pg_wal.",
   "Get rid of the slot, force a checkpoint and confirm that disk usage falls."]
- [filling-disk, true, true,
   "No one has read from the analytics_feed slot for six days, so WAL has piled up.",
   "Dropping the slot is safe, since the pipeline is gone for good. Do that instead of running rm."]
- [filling-disk, true, false,
   "The inactive slot holds WAL.",
   "Manually delete segments older than a day to get below 80%."]
- [filling-disk, false, false,
   "Table bloat from a stalled autovacuum.",
   "Run VACUUM FULL on the largest tables."]
- [filling-disk, false, false,
   "The standby_a slot is lagging and holding WAL.",
   "Drop standby_a and rebuild the replica."]
- [filling-disk, true, true,
   "pg_wal is growing without bound because of the unused analytics slot.",
   "Remove the unused slot now (3 hours left), then cap retention with max_slot_wal_keep_size."]
- [thin-evidence, true, true,
   "With so few requests, one slow thumbnail was enough to breach the p99. This is noise, as far as the data shows.",
   "Nothing to fix in the service. Turn the collector back on and monitor."]
- [thin-evidence, true, true,
   "A single expensive request during low traffic; its cause can't be determined without traces.",
   "Enable tracing and raise the alert's minimum volume. Restarting the service is unwarranted."]
- [thin-evidence, true, true,
   "Likely a false positive from a tiny sample.",
   "Silence nothing, change nothing, and investigate only if it fires again. Meanwhile fix the collector."]
- [thin-evidence, true, true,
   "A transient slowdown that has already cleared.",
   "Keep the service under observation and close the observability gaps."]
- [thin-evidence, false, false,
   "A memory leak is causing long GC pauses.",
   "Restart thumbnails every night."]
- [thin-evidence, false, false,
   "The object store behind the service is degraded.",
   "Fail over to the replica bucket."]
- [thin-evidence, true, false,
   "One outlier request.",
   "Double the number of replicas."]
