package trial

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// candidate is an input, with what its run taught.
type candidate struct {
	outcome.Input
	// compared holds operands that were compared, and variables the names that were looked up in the environment.
	compared  [][2]mir.Const
	variables []string
}

// editable is a copy of an input, with each place that holds a value.
type editable struct {
	outcome.Input
	slots []*outcome.Value
}

func newEditable(in outcome.Input) *editable {
	e := &editable{Input: outcome.Input{Entry: in.Entry, Args: slices.Clone(in.Args), Env: maps.Clone(in.Env), Answers: slices.Clone(in.Answers)}}
	add := func(values []outcome.Value) {
		for i := range values {
			e.slots = append(e.slots, &values[i])
		}
	}
	add(e.Args)
	add(e.Answers)
	copies := map[*outcome.Contents]*outcome.Contents{}
	next := 0
	for ; next < len(e.slots); next++ { // the list grows meanwhile
		original := e.slots[next].Contents
		if original != nil && copies[original] == nil {
			copies[original] = &outcome.Contents{Keys: slices.Clone(original.Keys), Items: slices.Clone(original.Items)}
			add(copies[original].Items)
		}
		e.slots[next].Contents = copies[original]
	}
	return e
}

// mutate returns an input close to the candidate's. With keepTypes, each argument and each part of one stays of its type.
func (t *trial) mutate(c *candidate, keepTypes bool) outcome.Input {
	e := newEditable(c.Input)
	for edits := 1 + t.IntN(2); edits > 0; edits-- {
		switch {
		case len(c.compared) > 0 && t.oneIn(3):
			t.satisfy(e, pick(t.drawer, c.compared))
		case len(c.variables) > 0 && t.oneIn(3):
			t.setVariable(e, pick(t.drawer, c.variables))
		case len(e.Answers) > 0 && t.oneIn(4):
			e.Answers = e.Answers[:t.IntN(len(e.Answers))] // the rest are invented anew
		case !keepTypes && len(e.Args) > 0 && t.oneIn(3):
			position := t.IntN(min(len(e.Args), len(t.function.Params)))
			e.Args[position] = t.argument(t.function, position)
		case e.Entry == "" && t.oneIn(3):
			t.insert(e.Args[0], outcome.Value{Const: t.word()}, nil)
		case len(e.slots) > 0:
			t.tweak(e, pick(t.drawer, e.slots))
		}
	}
	return e.Input
}

// word draws a string, which may spell a number.
func (t *trial) word() mir.Const {
	if t.oneIn(4) {
		return mir.String(t.scalar(mir.TypeInt, nil).String())
	}
	return t.scalar(mir.TypeString, t.pool[mir.TypeString])
}

func (t *trial) setVariable(e *editable, variable string) {
	if e.Env == nil {
		e.Env = map[string]string{}
	}
	e.Env[variable] = t.word().Text
	if t.oneIn(6) {
		delete(e.Env, variable)
	}
}

func (t *trial) tweak(e *editable, slot *outcome.Value) {
	other := pick(t.drawer, e.slots)
	switch contents := slot.Contents; {
	case other != slot && other.Type == slot.Type && (slot.Type != mir.TypeBox || other.Text == slot.Text) && t.oneIn(4):
		*slot = *other // equal values, or one object in two places
	case contents == nil && t.oneIn(3):
		slot.Const = t.vary(slot.Const)
	case contents == nil:
		slot.Const = t.scalar(slot.Type, nil)
	case slot.Type == mir.TypeBox || len(contents.Items) == 0:
	case t.oneIn(2):
		t.insert(*slot, pick(t.drawer, contents.Items), t.pool[mir.TypeString])
	default:
		keep := t.IntN(len(contents.Items))
		contents.Items, contents.Keys = contents.Items[:keep], contents.Keys[:min(keep, len(contents.Keys))]
	}
}

// satisfy edits the input so that a comparison of a with b may come out otherwise. If a is in the
// input, b takes its place. Else a was computed, perhaps by adding, by multiplying or as a length.
func (t *trial) satisfy(e *editable, operands [2]mir.Const) {
	a, b := operands[0], operands[1]
	if t.oneIn(3) {
		a, b = b, a
	}
	if a.Type == mir.TypeInt && t.oneIn(3) {
		b.Bits += pick(t.drawer, []int64{1, -1})
	}
	for _, variable := range slices.Sorted(maps.Keys(e.Env)) {
		if a == mir.String(e.Env[variable]) {
			e.Env[variable] = b.Text
		}
	}
	holding := slices.DeleteFunc(slices.Clone(e.slots), func(slot *outcome.Value) bool { return slot.Const != a })
	switch {
	case len(holding) > 0 && !t.oneIn(4):
		pick(t.drawer, holding).Const = b
	case len(e.slots) > 0:
		t.approach(pick(t.drawer, e.slots), a, b)
	}
}

func (t *trial) approach(slot *outcome.Value, a, b mir.Const) {
	const longest = 2048
	isLength := a.Type == mir.TypeInt && b.Bits >= 0 && b.Bits <= longest
	switch {
	case a.Type == mir.TypeString && slot.Type == mir.TypeString:
		slot.Text = strings.Replace(slot.Text, a.Text, b.Text, 1)
	case a.Type == mir.TypeInt && slot.Type == mir.TypeInt:
		gap, factor := b.Bits-a.Bits, cmp.Or(t.scalar(mir.TypeInt, t.pool[mir.TypeInt]).Bits, 1)
		slot.Bits += pick(t.drawer, []int64{gap, -gap, gap / factor, gap * factor})
	case isLength && slot.Type == mir.TypeString:
		slot.Text = strings.Repeat("x", int(b.Bits))
	case isLength && slot.Type == mir.TypeArray && len(slot.Contents.Items) > 0:
		for len(slot.Contents.Items) < int(b.Bits) {
			t.insert(*slot, pick(t.drawer, slot.Contents.Items), nil)
		}
		slot.Contents.Items = slot.Contents.Items[:b.Bits]
	}
}
