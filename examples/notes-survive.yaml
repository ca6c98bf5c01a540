title: A saved note is still there after the server has restarted
steps:
  - expect: Water the plants
  - expect: 2 notes
  - fill: {label: New note, value: Call the plumber}
  - click: Save
  - expect: Call the plumber
  - fresh_browser
  - expect: Call the plumber
  - restart_server
  - reload
  - expect: Call the plumber
