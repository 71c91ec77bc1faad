name: prepcheck
on: [pull_request]
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    defaults:
      run:
        working-directory: "FOLDER"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      # The version is pinned, as the programs that the gate checks change with the generator.
      - name: Install prepcheck
        env:
          PREPCHECK_REPOSITORY: ${{ vars.PREPCHECK_REPOSITORY }}
          PREPCHECK_REF: ${{ vars.PREPCHECK_REF }}
        run: |
          INSTALL
      # Build your optimizer here.
      - run: prepcheck verify --markdown prepcheck.md --html prepcheck.html --junit prepcheck.xml
      - if: always()
        run: cat prepcheck.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: prepcheck
          path: |
            FOLDER/prepcheck.html
            FOLDER/prepcheck.xml
            FOLDER/prepcheck-findings
