package check_test

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck"
	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/evidence/changes"
	"github.com/prepcheck/prepcheck/internal/subject/mutants"
	"github.com/prepcheck/prepcheck/mir"
)

// overall is the verdict on a result and on all that trying has added to it.
func overall(r *check.Result) string {
	for _, shown := range r.All() {
		if shown.Worst() != nil {
			return string(shown.Worst().Kind)
		}
	}
	return verdict(r)
}

func tried(t *testing.T, c check.Checker, before, after *mir.Module) *check.Result {
	t.Helper()
	c.Try, c.Checks, c.Limits = true, cmp.Or(c.Checks, check.Equiv), fuzz.Limits
	r, err := c.Of(t.Context(), check.Case{Before: before, After: after})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestVerdictsOnPairs(t *testing.T) {
	for name, want := range map[string]string{
		"early_trap": "mismatch", "library": "mismatch", "uncalled": "inconclusive", "deleted_print": "mismatch", "unknown_method": "mismatch",
		"push_as_set": "missed", "push_peeled": "missed", "dead_and": "pass", "phi_conflict": "invalid",
	} {
		paths, _ := filepath.Glob("testdata/verdicts/" + name + ".*") // after, then before
		reader := pipeline.Reader{MaxSize: mir.DefaultMaxFileSize}
		program := reader.Program(corpus.Entry{Path: paths[1], AfterPath: paths[0]})
		if program.Err != nil {
			t.Fatal(program.Err)
		}
		got := overall(tried(t, check.Checker{Checks: check.DefaultChecks}, program.Before, program.After))
		if got != want {
			t.Errorf("%s: %s, want %s", name, got, want)
		}
	}
}

// edited returns a module, and the same with one text in place of another. A ~ is a line break.
func edited(text, old, replacement string) (before, after *mir.Module) {
	parse := func(s string) *mir.Module { return mir.MustParseText(strings.ReplaceAll(s, "~", "\n")) }
	return parse(text), parse(strings.Replace(text, old, replacement, 1))
}

func TestTrying(t *testing.T) {
	const (
		arms     = "~branch %9, b1, b2~b1:~%20 = const 42~ret %20~b2:~ret~}"
		other    = "~func other() {~b0:~ret~}"
		emptyRun = "~func main() {~b0:~ret~}"
		// No search finds an int whose cube is this.
		guard = "func f(%1) {~b0:~%2 = %1 * %1~%3 = %2 * %1~%4 = const 9000000000000000001~%9 = %3 == %4"
		half  = "func half(%1) {~b0:~%2 = const 2~%3 = %1 / %2~ret %3~}~func main() {~b0:~%1 = const 0~%2 = call half(%1)~ret %2~}"
	)
	for name, c := range map[string]struct{ text, old, replacement, want string }{
		"a computed constant": {"func f(%1) {~b0:~%2 = const 977~%3 = %1 + %2~%4 = const 123456~%9 = %3 == %4" + arms, "42", "43", "mismatch"},
		"a field of a field": {
			"box A(b)~box B(s)~func f(%1) {~b0:~%2 = field_get %1, b~%3 = field_get %2, s~%4 = const \"key\"~%9 = %3.startsWith(%4)" + arms + other, "42", "43", "mismatch",
		},
		"aliased arguments": {
			"func f(%1, %2) {~b0:~%3 = %1.length()~%2.push(%3)~%4 = %1.length()~ret %4~}" + other, "ret %4", "ret %3", "mismatch",
		},
		"a store in an argument":   {"func f(%1) {~b0:~%2 = const 1~%1.push(%2)~ret~}" + other, "const 1", "const 2", "mismatch"},
		"a function that is gone":  {"func f() {~b0:~ret~}~func g() {~b0:~ret~}" + other, other, "", "invalid"},
		"the command line":         {"func main(%1) {~b0:~%2 = const 0~%3 = %1.get(%2)~%4 = const \"--fast\"~%9 = %3 == %4" + arms, "42", "43", "mismatch"},
		"the environment":          {"func main() {~b0:~%2 = const \"MODE\"~%3 = extern env.get(%2)~%4 = const \"x1\"~%9 = %3 == %4" + arms, "42", "43", "mismatch"},
		"the answer of an event":   {"func main() {~b0:~%2 = new FileBox()~%3 = %2.size()~%4 = const 4097~%9 = %3 == %4" + arms, "42", "43", "mismatch"},
		"the argument of an event": {"func main() {~b0:~%1 = const 42~extern app.send(%1)~ret~}", "42", "43", "mismatch"},
		"an event and a print":     {"func main() {~b0:~extern app.send()~call print()~ret~}", "extern app.send()~call print()", "call print()~extern app.send()", "mismatch"},
		"the same events":          {"func main() {~b0:~%1 = extern app.read()~%2 = copy %1~call print(%2)~ret~}", "print(%2)", "print(%1)", "pass"},
		"an unknown helper":        {"func main() {~b0:~%1 = new ArrayBox()~%2 = %1.pop()~ret~}", "%1.pop()", "extern nyash.array.new_pop(%1)", "inconclusive"},
		"wrong behind a guard":     {guard + arms + other, "42", "43", "inconclusive"},
		"wrong before a guard":     {guard + "~%8 = %1 - %4" + strings.Replace(arms, "ret %20", "ret %8", 1) + other, "%1 - %4", "%4 - %1", "inconclusive"},
		"right behind a guard":     {guard + strings.Replace(arms, "ret %20", "%21 = %20 * %1~ret %21", 1) + other, "%20 * %1", "%1 * %20", "pass"},
		"dead code behind a guard": {guard + arms + emptyRun, "ret %20", "%21 = %20 + %20~ret %20", "pass"},
		"what main cannot reach":   {"func main() {~b0:~%1 = new ArrayBox()~%9 = %1.length()" + arms, "42", "43", "pass"},
		"other arguments":          {half, "%1 / %2", "%1 >> %2", "inconclusive"},
		"a computed name":          {"func main(%1) {~b0:~%2 = const 0~%3 = %1.get(%2)~%4 = const \"do_\"~%5 = %4 + %3~call %5()~ret~}~func do_it() {~b0:~ret~}", "do_it", "gone", "mismatch"},
		"a callback":               {"func main() {~b0:~%1 = const \"other\"~extern host.on(%1)~ret~}" + other, other, "", "inconclusive"},
		"two NaNs":                 {"func f(%1, %2) {~b0:~%3 = %1 < %2~%4 = not %3~ret %4~}" + other, "not %3", "%1 >= %2", "mismatch"},
		"two zeros":                {"func f(%1, %2) {~b0:~%3 = %1 < %2~%4 = %2 < %1~%5 = select %3, %1, %2~ret %5~}" + other, "%3, %1, %2", "%4, %2, %1", "mismatch"},
		"a variable that is set":   {"func f(%1) {~b0:~extern env.set(%1, %1)~ret~}" + other, "extern env.set(%1, %1)", "nop", "mismatch"},
		"a bound on a length":      {"func f(%1) {~b0:~%2 = %1.length()~%3 = const 90~%4 = %2 < %3~ret %4~}" + other, "<", "<=", "mismatch"},
		"a part of a string":       {"func f(%1) {~b0:~%2 = const 20~%3 = const 23~%4 = %1.substring(%2, %3)~%5 = const \"yes\"~%6 = %4 == %5~ret %6~}" + other, "yes", "yse", "mismatch"},
		"a far argument":           {"func main(%1) {~b0:~%2 = const 15~%3 = %1.get(%2)~ret %3~}", "15", "16", "mismatch"},
		"a test that never holds":  {guard + "~ret %9~}" + other, "0001", "0003", "inconclusive"},
		"a branch never taken":     {guard + arms + other, "0001", "0003", "inconclusive"},
		"a lookup that never hits": {"func main(%1) {~b0:~%2 = const 70000~%3 = %1.get(%2)~ret %3~}", "70000", "70001", "inconclusive"},
		"an entry of a table":      {"table S: u16(" + strings.Repeat("1, ", 300) + "77, 1)~func f(%1) {~b0:~%2 = static_data_load %1, S~ret %2~}" + other, "77", "78", "mismatch"},
		"a range for callers":      {"box A(x: u8)~func f() {~b0:~%1 = new A()~ret %1~}" + other, ": u8", "", "inconclusive"},
		"a trap before the change": {"func main() {~b0:~%1 = new ArrayBox()~%1.lenght()~%2 = const 42~ret %2~}", "42", "43", "inconclusive"},
		"an extern that writes":    {"func main() {~b0:~%1 = new ArrayBox()~%2 = %1.length()~extern fs.fill(%1)~%3 = %1.length()~ret %3~}", "ret %3", "ret %2", "mismatch"},
		"an extern that reads on":  {"func main() {~b0:~%1 = new ArrayBox()~extern host.keep(%1)~%2 = const 42~%1.push(%2)~ret~}", "42", "43", "mismatch"},
		"a threaded jump":          {"func f(%9) {~b0:~branch %9, b3, b2~b3:" + arms + other, "b3:~branch %9, b1, b2", "b3:~jump b1", "pass"},
		"a declared range":         {"box A(x: u8)~func A.set/1(%0, %1) {~b0:~field_set %0, %1, x~ret~}" + other, "u8", "u16", "mismatch"},
	} {
		before, after := edited(c.text, c.old, c.replacement)
		r := tried(t, check.Checker{}, before, after)
		if overall(r) != c.want {
			t.Errorf("%s: %s (%s), want %s; %+v", name, overall(r), r.Inconclusive, c.want, r.Evidence)
		}
	}
	before, after := edited(half, "%1 / %2", "%1 >> %2")
	got := overall(tried(t, check.Checker{WholeProgram: true}, before, after))
	if got != "pass" {
		t.Errorf("with the whole program in view: %s", got)
	}
	shifts := prepcheck.Func(func(m *mir.Module) error {
		m.Function("half").Blocks[0].Instrs[1].Operator = mir.Shr
		return nil
	})
	r := tried(t, check.Checker{Subject: pipeline.SubjectOf(shifts)}, before, nil)
	if overall(r) != "mismatch" || !r.More[0].Input.IsZero() {
		t.Errorf("a program that makes the call does not confirm it: %s", overall(r))
	}
}

// What a planted bug gets wrong must never be taken for a change that cannot matter.
func TestNoWrongModuleIsTheSame(t *testing.T) {
	wrong := 0
	for i, bug := range mutants.All() {
		if bug.Rewrite == nil {
			continue
		}
		witness, _ := bug.Witness()
		programs := []*mir.Module{witness}
		for index := range uint64(10) {
			programs = append(programs, gen.Generate(gen.Seed(uint64(i), index), gen.Options{}))
		}
		for _, m := range programs {
			checker := check.Checker{Subject: pipeline.SubjectOf(bug), Checks: check.Equiv, Limits: fuzz.Limits}
			r, err := checker.One(t.Context(), m)
			if err != nil || r.Find(check.Mismatch) == nil {
				continue
			}
			wrong++
			if !slices.ContainsFunc(changes.Between(m, r.After), func(f *changes.Function) bool { return len(f.Sites) > 0 }) {
				t.Errorf("%s changes nothing that matters in\n%s", bug.Name, m.Text())
			}
		}
	}
	t.Logf("%d wrong modules", wrong)
}

func TestHotInALibrary(t *testing.T) {
	m, _ := edited("func f(%1) {~b0:~%2 = new ArrayBox()~%3 = const 0~%4 = const 1~jump b1~b1:~%5 = phi [%3, b0], [%6, b1]~%2.push(%5)~"+
		"%6 = %5 + %4~%7 = %6 < %1~branch %7, b1, b2~b2:~ret %2~}~func g() {~b0:~ret~}", "", "")
	got := overall(tried(t, check.Checker{Checks: check.Hot}, m, m))
	if got != "missed" {
		t.Errorf("left generic: %s", got)
	}
	if got := overall(tried(t, check.Checker{Checks: check.DefaultChecks, Subject: pipeline.SubjectOf(aotprep.Optimizer{})}, m, nil)); got != "pass" {
		t.Errorf("rewritten: %s", got)
	}
}

func TestHotCallsThatTheRunDoesNotShow(t *testing.T) {
	const (
		start = "~b0:~%2 = new ArrayBox()~%3 = const 0~%4 = const 1~%8 = const 50~"
		loop  = "~branch %9, b1, b2~b1:~%5 = phi [%3, b0], [%6, b1]~%2.push(%5)~%6 = %5 + %4~%7 = %6 < %8~branch %7, b1, b2~b2:~ret %2~}"
	)
	for name, c := range map[string]struct{ text, old, replacement string }{
		"a variable":  {text: "func main() {" + start + "%10 = const \"M\"~%11 = extern env.get(%10)~%12 = const \"go\"~%9 = %11 == %12" + loop},
		"an argument": {text: "func main(%1) {" + start + "%9 = %1.length()" + loop},
		"a wrapper":   {"func w(%0, %1) {~b0:~%0.push(%1)~ret~}~func f(%9) {" + start + "nop" + loop, "%2.push(%5)", "call w(%2, %5)"},
	} {
		before, after := edited(c.text, c.old, c.replacement)
		got := overall(tried(t, check.Checker{Checks: check.DefaultChecks}, before, after))
		if got != "missed" {
			t.Errorf("behind %s: %s", name, got)
		}
	}
}

func TestAnOldBugHidesNoOtherInItsFunction(t *testing.T) {
	m, _ := edited("func main(%1) {~b0:~%2 = %1.length()~branch %2, b1, b2~b1:~%3 = const 22~ret %3~b2:~%4 = const 11~ret %4~}", "", "")
	spoiling := func(blocks ...int) check.Subject {
		return pipeline.SubjectOf(prepcheck.Func(func(m *mir.Module) error {
			for _, b := range blocks {
				m.Functions[0].Blocks[b].Instrs[0].Const.Bits++
			}
			return nil
		}))
	}
	signature := func(subject check.Subject) corpus.Signature {
		r := tried(t, check.Checker{Subject: subject}, m, nil)
		return r.Signature(r.Worst())
	}
	accepted := signature(spoiling(2))
	if !accepted.Excuses(signature(spoiling(2))) || accepted.Excuses(signature(spoiling(1, 2))) {
		t.Error("a known finding must excuse the old bug, and that alone")
	}
	same := overall(tried(t, check.Checker{Subject: spoiling(2), Base: spoiling(2)}, m, nil))
	worse := overall(tried(t, check.Checker{Subject: spoiling(1, 2), Base: spoiling(2)}, m, nil))
	if same != "pass" || worse != "mismatch" {
		t.Errorf("against the base: %s with the old bug, and %s with a new one", same, worse)
	}
}
