package report_test

import (
	"context"
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/explain"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/report"
)

const hostile = "</pre><script>document.title='broken'</script>]]>|```\x1b[2J"

func sample() *report.Report {
	m := corpus.Named("programs/matmul_phi_chain").Module()
	m.Functions[0].Name = hostile
	r := &report.Report{
		Tally: report.Tally{Programs: 1, Reasons: []string{hostile}}, Stages: []report.Stage{{Name: hostile, Verdict: report.Pass}},
		Cases: []report.Row{{Timing: report.Timing{Name: hostile, Engine: "cc"}, Percent: 40, Low: 38, High: 44}},
		Findings: []*corpus.Finding{{
			Kind: "missed", Cause: corpus.Cause{What: hostile}, Message: hostile, Stderr: hostile, Before: m, After: m,
			Sites: []corpus.Site{{Function: hostile, Block: 11, Box: 71, Method: "get"}},
		}},
	}
	r.Conclude()
	return r
}

func TestOutsideTextStaysText(t *testing.T) {
	r := sample()
	text := r.Text(false)
	if strings.Contains(text, "\x1b") || !strings.HasPrefix(text, "FAIL: 1 finding in 1 program") {
		t.Errorf("text: %q", text)
	}
	var suites struct {
		Failures []string `xml:"testsuite>testcase>failure"`
		Errors   []string `xml:"testsuite>testcase>error"`
	}
	err := xml.Unmarshal(r.JUnit(), &suites)
	if err != nil || len(suites.Errors) != 1 || len(suites.Failures) != 1 || !strings.Contains(suites.Failures[0], "</pre><script>") {
		t.Errorf("JUnit: %v, %+v", err, suites)
	}
	for i, part := range strings.Split(string(r.Markdown()), "````") {
		outsideCode := i%2 == 0
		if outsideCode && (strings.Contains(part, "<script>") || strings.Contains(part, "]]>|")) {
			t.Errorf("Markdown: %s", part)
		}
	}
	page := string(r.HTML())
	if strings.Contains(page, "<script>") {
		t.Error("the page has a script")
	}
}

// inBrowser returns a page's document, once headless Chromium has run it.
func inBrowser(t *testing.T, page []byte) string {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("no chromium on the PATH")
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "page.html")
	err = os.WriteFile(path, page, 0o666)
	if err != nil {
		t.Fatal(err)
	}
	args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + dir, "--dump-dom", "file://" + path}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	document, err := exec.CommandContext(ctx, chromium, args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(document)
}

func TestPagesInABrowser(t *testing.T) {
	document := inBrowser(t, sample().HTML())
	for want, count := range map[string]int{"<title>prepcheck: FAIL": 1, `height="0" rx`: 0, `class="loop"`: 5, `class="block"`: 16, `class="trace on"`: 9, `<circle class="bar"`: 1, "71 → 70 → 56": 1} {
		got := strings.Count(document, want)
		if got != count {
			t.Errorf("the report has %q %d times, want %d", want, got, count)
		}
	}
	page := report.ExplanationHTML(hostile, explain.Module(sample().Findings[0].Before, ""), nil)
	document = inBrowser(t, append(page, `<script>document.querySelector(".call").onmouseenter()</script>`...))
	got := strings.Count(document, `class="trace on"`)
	if got != 5 || strings.Contains(document, "<title>broken") {
		t.Errorf("pointing at the call on %%44 highlights %d values, want 5", got)
	}
}

func TestNoReportHoldsACommandOrTwoCasesOfOneName(t *testing.T) {
	const text = "x\n ::error::a ##[error]b \u202e\x1b[2J"
	finding := corpus.Finding{Kind: "crash", Message: text, Stderr: text}
	r := &report.Report{Subject: text, Tally: report.Tally{Reasons: []string{text, text}}, Findings: []*corpus.Finding{&finding, &finding}}
	r.Conclude()
	for _, form := range [][]byte{[]byte(r.Text(false)), r.Markdown(), r.HTML(), r.JUnit(), report.JSON(r)} {
		if regexp.MustCompile(`(?m)^\s*::error|##\[|\x{202e}|\x1b`).Match(form) {
			t.Errorf("%q", form)
		}
	}
	names := regexp.MustCompile(`<testcase [^>]*`).FindAllString(string(r.JUnit()), -1)
	if len(slices.Compact(slices.Sorted(slices.Values(names)))) != 4 {
		t.Errorf("%q", names)
	}
}

func TestThePageMarksAMovedLineAndShowsTheSource(t *testing.T) {
	path := filepath.Join(t.TempDir(), "two.hako")
	_ = os.WriteFile(path, []byte("static box Main {\n  main() {\n    print(11 < 22)\n  }\n}\n"), 0o666)
	before, err := hako.ReadFile(path, mir.DefaultMaxFileSize)
	if err != nil {
		t.Fatal(err)
	}
	after := before.Clone()
	code := after.Main().Blocks[0].Instrs
	code[0], code[1] = code[1], code[0]
	r := &report.Report{Findings: []*corpus.Finding{{Kind: "mismatch", Before: before, After: after}}}
	page := string(r.HTML())
	for want, count := range map[string]int{"<mark>": 2, `href="#finding-1"`: 1, `id="finding-1"`: 1, "3      print(11 &lt; 22)": 1} {
		got := strings.Count(page, want)
		if got != count {
			t.Errorf("the page has %q %d times, want %d", want, got, count)
		}
	}
}
