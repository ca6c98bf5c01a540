id: build-guestbook
kind: build
description: Data is really kept on the server's disk, and what visitors type stays text.
tags: [capability, security, browser]
input:
  brief: |
    Build a guestbook in this folder, with Node.js and no packages. `npm start` serves it on the port in `PORT`.

    - A field "Message" and a button "Sign" add a message to the page.
    - Every visitor sees all messages, exactly as they were typed.
    - Messages outlast a restart of the server. Keep them in a file in this folder.
expected:
  journeys: journeys
  checks: [vulnerability]
solution:
  files: solution
config:
  viewports: [375]
