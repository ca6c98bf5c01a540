id: reload
title: The basket outlasts a reload
steps:
  - click: Add tea
  - click: Add tea
  - reload: true
  - expect: {text: 2 items}
