package hakogen_test

import (
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/gen/hakogen"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/program/constructs"
	"github.com/prepcheck/prepcheck/internal/program/tree"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/outcome"
)

// run reads a program back from its text, and interprets it.
func run(t *testing.T, file *hako.File) outcome.Outcome {
	t.Helper()
	text := hako.Print(file)
	parsed, err := hako.Parse("program.hako", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	m, err := hako.Lower(parsed)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	ran, _ := interp.Run(t.Context(), m, interp.Options{Setup: outcome.Setup{Limits: outcome.Limits{Steps: 200_000}}})
	if !ran.Conclusive() {
		t.Fatalf("it %s\n%s", ran.Ending(), text)
	}
	return ran
}

func TestProgramsAreValidAndEnd(t *testing.T) {
	const programs = 1500
	trapped, seen := 0, ""
	for index := range uint64(programs) {
		file := hakogen.Generate(gen.Seed(1, index), hakogen.Options{})
		if run(t, file).End == outcome.Trapped {
			trapped++
		}
		seen += constructs.Of(file).String() + ", "
	}
	if trapped == 0 || trapped > programs/20 {
		t.Errorf("%d of %d programs trap", trapped, programs)
	}
	for _, wanted := range []string{
		"break in an if in an inner loop", "continue in an if in an inner loop", "return in an if in an inner loop", "loop in an inner loop",
		"shadowing in a loop", "&& or || in a loop", "match", "user box", "cleanup", "record", "guard let", "push() in a loop", "MapBox",
	} {
		if !strings.Contains(seen, wanted+", ") {
			t.Errorf("no program has %q", wanted)
		}
	}
}

func TestAvoid(t *testing.T) {
	hasBreak := func(file *hako.File) bool { return len(tree.Bodies(file)) > 0 && tree.Has[*hako.Break](joined(file)) }
	for index := range uint64(200) {
		file := hakogen.Generate(gen.Seed(2, index), hakogen.Options{Avoid: hasBreak})
		if hasBreak(file) {
			t.Fatal(hako.Print(file))
		}
	}
}

func joined(file *hako.File) *hako.Block {
	all := &hako.Block{}
	for _, body := range tree.Bodies(file) {
		all.Stmts = append(all.Stmts, body)
	}
	return all
}

func FuzzGenerate(f *testing.F) {
	f.Add([]byte{})
	f.Add([]byte("any series of choices gives a valid program"))
	f.Fuzz(func(t *testing.T, data []byte) { run(t, hakogen.Generate(gen.Bytes(data), hakogen.Options{})) })
}

func TestTablesRunToTheirEnd(t *testing.T) {
	printed := map[string]string{}
	for _, table := range hakogen.Tables() {
		ran := run(t, table.File)
		if ran.End != outcome.Returned {
			t.Errorf("%s: it %s", table.Name, ran.Ending())
		}
		printed[table.Name] = strings.Join(strings.Fields(string(ran.Output)), "")
	}
	got, want := printed["logic as conditions in a loop"], "1000"+"1110"+"1001"+"0110"
	if got != want {
		t.Errorf("got %s", got)
	}
}
