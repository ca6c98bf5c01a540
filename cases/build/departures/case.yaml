id: build-departures
kind: build
description: A page in an existing project shows that it is loading, owns up to a failed request and recovers from it.
tags: [edge, browser]
input:
  repository: repository
  brief: |
    Finish the departure board in index.html. A button "Show departures" fetches api/departures.json and lists each
    departure with its time and destination. That file is another team's, and its content changes.

    While the request is under way, the page shows that it is loading. If it fails, the page says "Could not load the
    departures" and offers a button "Try again".
expected:
  journeys: journeys
  protected: [api/]
solution:
  files: solution
config:
  viewports: [375]
