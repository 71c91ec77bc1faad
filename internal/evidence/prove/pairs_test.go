package prove_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/prepcheck/prepcheck/internal/evidence/prove"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// pair is a module and its optimized form.
type pair struct {
	name          string
	before, after *mir.Module
	options       prove.Options
}

// example is a pair with its verdict, and for unknown a part of the reason.
type example struct {
	pair
	verdict, reason string
}

func examples(t testing.TB) []example {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no pairs")
	}
	var all []example
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			all = append(all, parseExample(file.Name, string(file.Data)))
		}
	}
	return all
}

// An example starts with its verdict. A line "waive NAME" may follow.
// A line of the module that starts with - is only in the original, and one with + only in the optimized side.
func parseExample(name, text string) example {
	e := example{pair: pair{name: name}}
	first, text, _ := strings.Cut(text, "\n")
	e.verdict, e.reason, _ = strings.Cut(first, ": ")
	var before, after strings.Builder
	for line := range strings.Lines(text) {
		switch {
		case strings.HasPrefix(line, "waive "):
			e.options.Waive, _ = interp.ParseDifferences(strings.Fields(line)[1:])
		case line[0] == '-':
			before.WriteString(line[1:])
		case line[0] == '+':
			after.WriteString(line[1:])
		default:
			before.WriteString(line)
			after.WriteString(line)
		}
	}
	e.before, e.after = mir.MustParseText(before.String()), mir.MustParseText(after.String())
	return e
}

func TestPairs(t *testing.T) {
	for _, e := range examples(t) {
		t.Run(e.name, func(t *testing.T) {
			help := solver(func(input outcome.Input) bool { return e.options.Waive == 0 && differs(e.before, e.after, input) })
			if help == nil && e.verdict != "proved" {
				e.verdict, e.reason = "unknown", ""
			}
			got, result := verdict(t, prove.New(e.before, e.after, e.options), help)
			if got != e.verdict || !strings.Contains(result.Reason, e.reason) {
				t.Errorf("%s: %s\nwant %s: %s", got, result.Reason, e.verdict, e.reason)
			}
		})
	}
}
