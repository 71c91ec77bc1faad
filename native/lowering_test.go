package native_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/cc"
	"github.com/prepcheck/prepcheck/native/internal/lir"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/outcome"
)

var oftenCollecting = native.Options{FirstCollection: 64}

func compiled(t *testing.T, source string) outcome.Job {
	t.Helper()
	file, err := hako.Parse("test.hako", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	m, err := hako.Lower(file)
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Job{Module: optimized(t, m)}
}

// callsIn counts, by name, the calls of the runtime that are left in the Fast code of a module's own functions.
func callsIn(t *testing.T, m *mir.Module) map[string]int {
	t.Helper()
	calls := map[string]int{}
	countCalls := func(f *lir.Func) {
		lir.Walk(f.Body, func(s *lir.Stmt) {
			if s.Kind == lir.Call {
				calls[s.Callee.Name]++
			}
		})
	}
	_, err := native.NewUnit(native.Options{Tamper: countCalls}).Lower(outcome.Job{Module: m}, native.Fast)
	if err != nil {
		t.Fatal(err)
	}
	return calls
}

// holdFastCode fails for a run that gives up too, as General code would then hide a fault.
func holdFastCode(t *testing.T, names []string, jobs []outcome.Job, results []native.Result) {
	t.Helper()
	for i, want := range (interp.Engine{}).Run(t.Context(), jobs[:len(results)]...) {
		got := &results[i].Outcome
		if want.End != outcome.Returned || !sameRun(&want, got) || results[i].GaveUp {
			t.Errorf("%s\ngave up: %v; %s; differs %s", names[i], results[i].GaveUp, want.Ending(), outcome.FirstDifference(&want, got))
		}
	}
}

// Each file says, in lines such as "// calls Collect: 0", what its code is to be like.
func TestLowering(t *testing.T) {
	paths, _ := filepath.Glob("testdata/lowering/*.hako")
	var jobs []outcome.Job
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		job := compiled(t, string(source))
		calls := callsIn(t, job.Module)
		for _, want := range regexp.MustCompile(`// calls (\w+): (\d+)`).FindAllStringSubmatch(string(source), -1) {
			library, _ := native.Runtime()
			if library.Func(want[1]) == nil || fmt.Sprint(calls[want[1]]) != want[2] {
				t.Errorf("%s %s, but it has %v", path, want[0], calls)
			}
		}
		jobs = append(jobs, job)
	}
	holdFastCode(t, paths, jobs, wasm.New(wasm.Options{Options: oftenCollecting}).Measure(t.Context(), jobs...))
}

// stringWriter writes programs that cut, join, search and store strings of all the lengths that the runtime tells apart.
type stringWriter struct{ *rand.Rand }

func (w stringWriter) oneOf(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w stringWriter) variable() string { return w.oneOf("a", "b", "c") }

func (w stringWriter) position(s string) string {
	return w.oneOf("0", "1", "i", "i + 1", "i + 7", "i - 3", "70", s+".length()", s+".length() - 1", s+".length() / 2", s+".length() + 2")
}

func (w stringWriter) text(depth int) string {
	s := w.variable()
	switch w.IntN(3 + 4*min(depth, 1)) {
	case 0:
		return s
	case 1:
		return w.oneOf(`""`, `"x"`, `"-"`, `"é"`, `"07"`, `"seven77"`, `"eight888"`, `"añb€c and some more, to pass 32 bytes"`)
	case 2:
		from := w.position(s)
		return fmt.Sprintf("%s.substring(%s, %s)", s, from, w.oneOf(w.position(s), w.position(s), from+" + 1", from+" + 7"))
	case 3:
		return fmt.Sprintf("(%s + %s)", w.text(depth-1), w.oneOf("i", "n", "(0 - n)", "(i * 499999)", "(i > 3)"))
	case 4:
		return fmt.Sprintf("%s.substring(%s)", w.text(depth-1), w.position(s))
	}
	return fmt.Sprintf("(%s + %s)", w.text(depth-1), w.text(depth-1))
}

func (w stringWriter) statement() string {
	s, text := w.variable(), w.text(2)
	return w.oneOf(
		s+" = "+text,
		s+" = "+s+" + "+text,
		"if i % 3 == 0 { "+s+" = "+s+" + "+text+" }",
		"kept.push("+text+")",
		"keys.set("+text+", i)",
		"if keys.has("+text+") { keys.delete("+s+") }",
		"print("+text+".length())",
		"print("+s+w.oneOf(" < ", " <= ", " == ")+text+")",
		"print("+s+".indexOf("+text+", "+w.position(s)+"))",
		"print("+s+w.oneOf(".indexOf(", ".lastIndexOf(", ".startsWith(")+text+"))",
	)
}

func (w stringWriter) program() string {
	var body strings.Builder
	for range 8 {
		body.WriteString(w.statement() + "\n")
	}
	return `static box Main { main() {
local a = "x"
local b = "9223372036854775807"
local c = "a line of well over sixty-four bytes, with ü and € in it, to be shared by views"
local n = 1
local kept = new ArrayBox()
local keys = new MapBox()
loop i in 0..30 {
` + body.String() + `n = n * 7 + i
if a.length() + b.length() + c.length() > 900 { a = a.substring(9, 99); b = b.substring(0, 8); c = c.substring(c.length() - 200) }
}
print(kept.join("|") + keys.keys().join("|") + a + b + c)
return 0
} }`
}

func TestStringsInFastCode(t *testing.T) {
	const programs, inC = 24, 2
	w := stringWriter{rand.New(rand.NewPCG(5, 6))}
	var sources []string
	var jobs []outcome.Job
	for i := range programs {
		sources = append(sources, w.program())
		jobs = append(jobs, compiled(t, sources[i]))
	}
	holdFastCode(t, sources, jobs, wasm.New(wasm.Options{Options: oftenCollecting}).Measure(t.Context(), jobs...))
	t.Setenv("CFLAGS", "-O0")
	holdFastCode(t, sources, jobs, cc.Engine{Options: oftenCollecting}.Measure(t.Context(), jobs[:inC]...))
}

func TestInlinedRecursionCountsItsDepth(t *testing.T) {
	var jobs []outcome.Job
	for depth := outcome.MaxCallDepth - 8; depth <= outcome.MaxCallDepth+2; depth++ {
		jobs = append(jobs, compiled(t, fmt.Sprintf(`static box Main {
down(n) {
  if n <= 0 { return 1 }
  return Main.down(0) + Main.down(n - 1)
}
main() { return Main.down(%d) }
}`, depth)))
	}
	holdToInterpreter(t, jobs, "wasm")
}

// numbered repeats a line, with each number below n in place of #.
func numbered(n int, line string) string {
	var lines strings.Builder
	for i := range n {
		lines.WriteString(strings.ReplaceAll(line, "#", fmt.Sprint(i)) + "\n")
	}
	return lines.String()
}

// The box has more fields than there are slots, and main more references than it can push at each call.
func TestManyFieldsAndManyReferences(t *testing.T) {
	const n = 100
	job := compiled(t, "box Wide {\n"+numbered(n, "f#")+`}
static box Main {
label(text, n) {
  if n == 0 { return text }
  return Main.label(text + " and longer", n - 1)
}
main() {
local wide = new Wide()
`+numbered(n, `local s# = Main.label("#", 3)`)+numbered(n, "wide.f# = s#")+`print(Main.label(wide.f9 + wide.f99, 90))
return wide
} }`)
	if callsIn(t, job.Module)["EnterFrame"] != 1 {
		t.Error("main alone should have a frame of roots")
	}
	holdFastCode(t, []string{"wide"}, []outcome.Job{job}, wasm.New(wasm.Options{Options: oftenCollecting}).Measure(t.Context(), job))
}

func TestOnlyAPatientEngineGivesALargeFunctionFastCode(t *testing.T) {
	job := compiled(t, "static box Main { main() {\nlocal x = 1\nloop i in 0..9 {\n"+numbered(1500, "x = x * # + i")+"}\nreturn x\n} }")
	for patient, want := range map[bool]native.Tier{false: native.General, true: native.Fast} {
		program, err := native.NewUnit(native.Options{Patient: patient}).Lower(job, native.Fast)
		if err != nil || program.Tier != want {
			t.Fatalf("patient %v: %v, or not the tier %d", patient, err, want)
		}
	}
	patient := wasm.New(wasm.Options{Options: native.Options{Patient: true}})
	holdFastCode(t, []string{"large"}, []outcome.Job{job}, patient.Measure(t.Context(), job))
}
