package facts_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/evidence/prove/facts"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

func TestEveryValueOfARunHasItsType(t *testing.T) {
	checked := 0
	for index := range uint64(200) {
		m := gen.Generate(gen.Seed(1, index), gen.Options{})
		dispatch := facts.NewDispatch(m)
		all := []*facts.Module{facts.OfProgram(dispatch, m.Main(), true), facts.OfLibrary(dispatch)}
		observe := func(function int, v mir.Value, c mir.Const) {
			f, has := m.Functions[function], c.Type.Set()
			if has == mir.Weaks {
				has = mir.Boxes
			}
			for _, known := range all {
				if known != nil && !known.Covers(f) || !known.Of(f, v).Types.Has(has) {
					t.Fatalf("%s: %%%d is %s, against the facts:\n%s", f.Name, f.ValueID(v), c.Type, m.Text())
				}
				checked++
			}
		}
		interp.Run(t.Context(), m, interp.Options{Setup: outcome.Setup{Limits: outcome.Limits{Steps: 10_000}, MakeUp: true}, Observe: observe})
	}
	if checked == 0 {
		t.Error("no value was seen")
	}
}

const passesAnElement = `
func main() {
b0:
  %1 = new ArrayBox()
  %2 = const 1
  %1.push(%2)
  %3 = %1.pop()
  call take(%3)
  ret %1
}
func take(%1) {
b0:
  ret
}
func unused() {
b0:
  extern host.read()
  ret
}`

func TestAProgramKnowsMoreThanALibrary(t *testing.T) {
	m := mir.MustParseText(passesAnElement)
	take := m.Function("take")
	program, library := facts.OfProgram(facts.NewDispatch(m), m.Main(), true), facts.OfLibrary(facts.NewDispatch(m))
	inProgram, inLibrary := program.Of(take, take.Params[0]).Types, library.Of(take, take.Params[0]).Types
	if inProgram != mir.Ints|mir.Nulls || inLibrary != facts.Anything.Types {
		t.Errorf("the parameter is %s in the program, and %s in the library", inProgram, inLibrary)
	}
	if program.Covers(m.Function("unused")) {
		t.Error("the program's facts cover a function that it does not reach")
	}
}

func TestUnknownCodeLeavesAProgramNoFacts(t *testing.T) {
	m := mir.MustParseText(passesAnElement)
	if facts.OfProgram(facts.NewDispatch(m), m.Function("unused"), false) != nil {
		t.Error("there are facts, though an extern could call any function")
	}
}

func TestThereAreNoFactsPastTheLimitOfWork(t *testing.T) {
	var main, methods strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&main, "%%%d = new B%d()\n%%0.push(%%%[1]d)\n%%%[3]d = %%0.pop()\n%%%[3]d.run()\n", 1+2*i, i, 2+2*i)
		fmt.Fprintf(&methods, "func \"B%d.run/0\"(%%0) {\nb0:\nret\n}\n", i)
	}
	m := mir.MustParseText("func main() {\nb0:\n%0 = new ArrayBox()\n" + main.String() + "ret\n}\n" + methods.String())
	if facts.OfProgram(facts.NewDispatch(m), m.Main(), true) != nil {
		t.Error("a million calls were followed")
	}
}
