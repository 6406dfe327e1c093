# `docker compose up` serves Dropwell to a class. docs/server.md says more.
x-confined: &confined
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt:
    - no-new-privileges
    # Docker's own profiles forbid the namespaces and mounts of which bubblewrap makes its sandbox.
    - seccomp=unconfined
    - apparmor=unconfined
    - systempaths=unconfined

services:
  # This one is never restarted, so a host that allows no sandbox stops here and is told why.
  check-sandbox:
    <<: *confined
    command: check-sandbox

  dropwell:
    <<: *confined
    depends_on:
      check-sandbox:
        condition: service_completed_successfully
    restart: unless-stopped
    ports: ["${DROPWELL_PORT:-8000}:8000"]
    environment: [DROPWELL_ADDRESS, DROPWELL_CLASS_KEY]
    volumes: ["class-key:/data"]

volumes:
  class-key:
