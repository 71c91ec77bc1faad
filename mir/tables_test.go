package mir_test

import (
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/mir"
)

func TestEveryOpIsDeclared(t *testing.T) {
	for op := range mir.NumOps {
		if op != mir.OpUnsupported && op.String() == mir.OpUnsupported.String() {
			t.Errorf("op %d has no row", op)
		}
	}
}

func TestWhatIsNotDeclaredMayDoAnything(t *testing.T) {
	symbols := mir.NewSymbols(&mir.Module{})
	for name, in := range map[string]*mir.Instr{
		"op":     {Op: mir.NumOps},
		"method": {Op: mir.OpMethod, Name: "shuffle"},
		"extern": {Op: mir.OpCall, Extern: true, Name: "nyash.array.shuffle_h"},
		"box":    {Op: mir.OpNewBox, Name: "FileBox"},
	} {
		effects := symbols.Effects(in, mir.Arrays)
		if effects != mir.AnyEffects {
			t.Errorf("an unknown %s has the effects %b", name, effects)
		}
	}
}

// Text that was stored while an instruction was unsupported still opens.
func TestAnInstructionStoredAsUnsupportedGetsItsMeaning(t *testing.T) {
	m := parse(t, []byte(`func main() {
b0:
  %1 = new MapBox()
  %2 = unsupported {"op":"weak_new","box_val":1}
  ret
}`))
	if !strings.Contains(m.Text(), "%2 = weak_new %1") {
		t.Error(m.Text())
	}
}

func TestChangedDeclarationsAreWritten(t *testing.T) {
	original := parse(t, read(t, "readers.json"))
	m := original.Clone()
	m.Boxes[0].Fields[0].Type = "u16"
	m.Tables = nil
	again := parse(t, m.JSON())
	if !again.Equal(m.Declarations) || original.Boxes[0].Fields[0].Type != "u8" {
		t.Errorf("got %v, from %v", again.Declarations, original.Declarations)
	}
}
