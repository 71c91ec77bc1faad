package interp_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// operands defines a value of each type. Only the collections hold floats, so an element can be told from any other result.
const operands = `
  %1 = const null
  %2 = const true
  %3 = const 0
  %4 = const 1.5
  %5 = const "0"
  %6 = new ArrayBox()
  %7 = new MapBox()
  %8 = new ConsoleBox()
  %9 = weak_new %8
  %6.push(%4)
  %7.set(%3, %4)
`

func operandOf(t mir.Type) string { return fmt.Sprintf("%%%d", t+1) }

// observed is what one call did.
type observed struct {
	outcome.Outcome
	gave    mir.Type
	changed bool
	shrank  bool
}

func observe(t *testing.T, call string) observed {
	t.Helper()
	m := mir.MustParseText("func main() {\nb0:" + operands + "%10 = " + call + `
  %11 = new ArrayBox()
  %11.push(%10)
  %11.push(%6)
  %11.push(%7)
  ret %11
}`)
	ended, _ := interp.Run(t.Context(), m, interp.Options{})
	seen := observed{Outcome: ended}
	if ended.Value.Contents != nil {
		items := ended.Value.Contents.Items
		seen.gave = items[0].Type
		seen.changed = items[1].String() != "[1.5]" || items[2].String() != `{"0": 1.5}`
		seen.shrank = len(items[1].Contents.Items) == 0 || len(items[2].Contents.Items) == 0
	}
	return seen
}

// fault says in what way a call did more than its declaration allows, or is empty.
func (seen observed) fault(row mir.Builtin) string {
	gives := row.Gives | map[mir.Moves]mir.TypeSet{
		mir.GivesElement: mir.Floats, mir.NewElements: mir.Arrays, mir.NewStrings: mir.Arrays, mir.NewArray: mir.Arrays, mir.NewMap: mir.Maps,
	}[row.Moves]
	switch {
	case seen.Value.Contents == nil && !row.Effects.Has(mir.MayTrap):
		return seen.Ending()
	case seen.Value.Contents != nil && !gives.Has(seen.gave.Set()):
		return "gave " + seen.gave.String()
	case seen.changed && !row.Effects.Has(mir.WritesHeap):
		return "changed a collection"
	case seen.shrank && !row.Effects.Has(mir.Shrinks):
		return "shrank a collection"
	case len(seen.Output)+len(seen.Errors) > 0 && !row.Effects.Has(mir.Outputs):
		return "printed"
	}
	return ""
}

// neverReturn holds the calls that always end the run, and what they then say.
var neverReturn = map[string]string{"extern panic": "panic()", "%6.setField": "setting a field of array"}

// holdTo calls a builtin under each of its names, on random operands of the types that it is declared for.
func holdTo(t *testing.T, row mir.Builtin, prefix string) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range row.Names {
		ran := false
		for range 60 {
			var args []string
			for len(args) < len(row.Params) {
				candidate := []mir.Type{mir.TypeInt, mir.TypeArray, mir.TypeMap, mir.Type(random.IntN(mir.NumTypes))}[random.IntN(4)]
				if random.IntN(3) == 0 {
					candidate = mir.TypeString
				}
				if row.Params[len(args)].Has(candidate.Set()) {
					args = append(args, operandOf(candidate))
				}
			}
			call := prefix + name + "(" + strings.Join(args, ", ") + ")"
			seen := observe(t, call)
			ran = ran || seen.End == outcome.Returned || seen.Detail != "" && seen.Detail == neverReturn[prefix+name]
			if seen.fault(row) != "" {
				t.Errorf("%s %s", call, seen.fault(row))
			}
		}
		if !ran {
			t.Errorf("%s%s never ran", prefix, name)
		}
	}
}

func TestTheInterpreterKeepsToTheDeclarations(t *testing.T) {
	for receiver := range mir.AnyType.Each() {
		for _, row := range mir.AllMethods(receiver) {
			holdTo(t, row, operandOf(receiver)+".")
		}
	}
	for _, row := range mir.Externs {
		holdTo(t, row, "extern ")
	}
}

func TestNotKnowingIsNeverATrap(t *testing.T) {
	for call, name := range map[string]string{
		"%8.size()":                     "size() of a box",
		"new FileBox()":                 "new FileBox",
		"extern env.now_ms()":           "env.now_ms",
		"extern nyash.string.len_h(%3)": "nyash.string.len_h on int",
		"%6.setField(%5, %3)":           "setting a field of array",
	} {
		seen := observe(t, call)
		if seen.End != outcome.Unsupported || seen.Detail != name {
			t.Errorf("%s %s", call, seen.Ending())
		}
	}
}

func TestATrapSaysWhere(t *testing.T) {
	m := mir.MustParseText(`func main() {
b0:
  %1 = const 0
  call invert(%1)
  ret
}
func invert(%0) {
b4:
  jump b7
b7:
  %1 = const 1
  %2 = %1 / %0
  ret %2
}`)
	ended, _ := interp.Run(t.Context(), m, interp.Options{})
	const want = "at function invert, block 7, instruction 1 (%2 = %1 / %0)\ncalled from function main, block 0, instruction 1 (call invert(%1))"
	if ended.Where() != want {
		t.Error(ended.Where())
	}
}
