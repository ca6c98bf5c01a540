title: A slow request shows a loading state, which ends
steps:
  - goto: /
  - click: Show departures
  - expect: {loading: true}
  - expect: {text: Inverness, loading: false}
