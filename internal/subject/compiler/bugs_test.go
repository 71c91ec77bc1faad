package compiler_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/outcome"
)

// bug is an entry of docs/compiler-bugs.md. An actual that ends in … is only the start.
type bug struct {
	check.Case
	title, stage, expected, actual string
}

var entry = regexp.MustCompile("### (.*)\n\n```hako\n([^`]*)```\n\n- Stage: `(.*)`\n- Expected: `(.*)`\n- Actual: `+ ?(.*?) ?`+\n")

var limits = outcome.Limits{Steps: 20_000_000}

func listedBugs(t *testing.T) []bug {
	t.Helper()
	page, err := os.ReadFile("../../../docs/compiler-bugs.md")
	if err != nil {
		t.Fatal(err)
	}
	var bugs []bug
	for _, parts := range entry.FindAllStringSubmatch(string(page), -1) {
		b := bug{title: parts[1], stage: parts[3], expected: parts[4], actual: parts[5]}
		file, err := hako.Parse("bug.hako", []byte(parts[2]))
		if err == nil {
			b.Source, b.Before, err = compiler.FromTree(file)
		}
		if err != nil {
			t.Fatalf("%s: %v", b.title, err)
		}
		bugs = append(bugs, b)
	}
	headings := strings.Count(string(page), "\n### ")
	if len(bugs) == 0 || len(bugs) != headings {
		t.Fatalf("could read %d of %d entries", len(bugs), headings)
	}
	return bugs
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func told(run outcome.Outcome) string { return oneLine(string(run.Output) + "[" + run.Ending() + "]") }

func TestEachListedProgramMeansWhatIsExpected(t *testing.T) {
	for _, b := range listedBugs(t) {
		run, _ := interp.Run(t.Context(), b.Before, interp.Options{Setup: outcome.Setup{Limits: limits}})
		if told(run) != b.expected {
			t.Errorf("%s: it gives %s", b.title, told(run))
		}
	}
}

func TestHakoruneHasEachListedBug(t *testing.T) {
	path := os.Getenv("HAKORUNE")
	if path == "" {
		t.Skip("HAKORUNE names no executable")
	}
	hakorune, err := compiler.New("", path)
	if err != nil {
		t.Fatal(err)
	}
	checker := check.Checker{Subject: check.Subject{check.Compiling(hakorune)}, Checks: check.Equiv, Limits: limits}
	for _, b := range listedBugs(t) {
		r, err := checker.Of(t.Context(), b.Case)
		if err != nil {
			t.Fatal(err)
		}
		found := r.Worst()
		if found == nil {
			t.Errorf("%s: no finding", b.title)
			continue
		}
		actual := oneLine(found.Message)
		if r.AfterProfile != nil {
			actual = told(r.Actual)
		}
		start, isCut := strings.CutSuffix(b.actual, " …")
		isListed := actual == b.actual || isCut && strings.HasPrefix(actual, start)
		if found.Stage != b.stage || !isListed {
			t.Errorf("%s: the stage %s gives %.200s", b.title, found.Stage, actual)
		}
	}
}
