version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, exhaustive, intrange, misspell, nolintlint, unconvert, unparam, usestdlibvars]
  settings:
    exhaustive:
      # A default is the place to say what an op that is added later gets.
      default-signifies-exhaustive: true
  exclusions:
    rules:
      # The runtime's primitives are declarations for the translator; their Go bodies never run.
      - path: native/internal/rt/
        linters: [unparam, intrange]
formatters:
  enable: [gofmt]
