title: A failed request is reported, and can be tried again
steps:
  - goto: /
  - network: {fail: /api/*, status: 503}
  - click: Show departures
  - expect: {text: Could not load the departures}
  - network: normal
  - click: Try again
  - expect: {text: Inverness}
  - expect: {text: Could not load the departures, visible: false}
