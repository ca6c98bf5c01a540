#!/bin/sh
# Chromium refuses to use its sandbox as root. In a user namespace of its own, it takes itself for an ordinary user.
exec unshare --map-user=65534 --map-group=65534 -- "$EVALUATOR_CHROMIUM" "$@"
