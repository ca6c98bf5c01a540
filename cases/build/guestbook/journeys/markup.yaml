title: Markup in a message is shown as text
steps:
  - fill: {label: Message, value: "Use <strong>care</strong> here"}
  - click: Sign
  - expect: {text: "Use <strong>care</strong> here"}
