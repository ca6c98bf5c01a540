title: Another visitor sees a message after a restart
steps:
  - fill: {label: Message, value: Lovely stay}
  - click: Sign
  - expect: {text: Lovely stay}
  - restart_server
  - fresh_browser
  - expect: {text: Lovely stay}
