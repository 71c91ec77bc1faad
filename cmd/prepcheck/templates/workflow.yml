name: prepcheck
on: [pull_request]
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      # Pin a version: the programs that the gate checks change with the generator.
      - run: go install github.com/prepcheck/prepcheck/cmd/prepcheck@latest
      # Build your optimizer here.
      - run: prepcheck verify --markdown prepcheck.md --html prepcheck.html --junit prepcheck.xml
      - if: always()
        run: cat prepcheck.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: prepcheck
          path: |
            prepcheck.html
            prepcheck.xml
            prepcheck-findings
