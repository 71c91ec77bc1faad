package trial

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// sweep tries in turn what chance would take long to hit: one object in two places, and each edge and constant in each place.
func (t *trial) sweep(keepTypes bool) {
	const mostCandidates, mostSlots = 6, 6
	t.spent = 0
	candidates := slices.Clone(t.kept[max(len(t.kept)-mostCandidates, 0):])
	for _, c := range slices.Backward(candidates) {
		slots := newEditable(c.Input).slots
		slots = slots[:min(len(slots), mostSlots)]
		for at, slot := range slots {
			for other := range slots {
				mayShare := slots[other].Type == slot.Type && slots[other].Text == slot.Text || !keepTypes && at < len(c.Args)
				if other != at && slots[other].Contents != nil && mayShare {
					t.tryEdit(c, func(e *editable) { *e.slots[at] = *e.slots[other] })
				}
			}
			for _, constant := range t.edgesOf(slot.Type, !keepTypes && at < len(c.Args)) {
				t.tryEdit(c, func(e *editable) { *e.slots[at] = outcome.Value{Const: constant} })
			}
		}
	}
}

func (t *trial) tryEdit(c *candidate, edit func(*editable)) {
	if t.spent > stepsPerPhase || t.isOver() {
		return
	}
	e := newEditable(c.Input)
	edit(e)
	t.try(e.Input)
}

// edgesOf lists the constants that are worth trying in place of a value of that type.
func (t *trial) edgesOf(was mir.Type, anyType bool) []mir.Const {
	const mostOwn = 16
	edges := slices.Clone(t.pool[was][:min(len(t.pool[was]), mostOwn)])
	if was == mir.TypeInt || anyType {
		for _, n := range edgeInts {
			edges = append(edges, mir.Int(n))
		}
	}
	if was == mir.TypeFloat || anyType {
		for _, x := range edgeFloats {
			edges = append(edges, mir.Float(x))
		}
	}
	if anyType {
		edges = append(edges, mir.Const{}, mir.Bool(true), mir.Bool(false), mir.String(""), mir.String("é"))
	}
	return edges
}
