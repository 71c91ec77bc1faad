package trial

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// mostSlots bounds the places of an input that are swept, and mostOwn the constants of each type.
const mostSlots, mostOwn = 6, 16

// sweep tries in turn what chance would take long to hit: one object in two places, and each edge and constant in each place.
func (t *trial) sweep(keepTypes bool) {
	const mostCandidates = 6
	candidates := slices.Clone(t.kept[max(len(t.kept)-mostCandidates, 0):])
	defer t.sweepFurther(candidates, keepTypes)
	t.spent = 0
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
	edges := slices.Clone(t.own(was))
	if was == mir.TypeInt {
		for _, c := range t.own(was) {
			edges = append(edges, mir.Int(c.Bits-1), mir.Int(c.Bits+1))
		}
	}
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

func (t *trial) own(of mir.Type) []mir.Const { return t.pool[of][:min(len(t.pool[of]), mostOwn)] }

// sweepFurther gives each of the costlier sweeps a budget of its own, on the candidates that got furthest.
func (t *trial) sweepFurther(candidates []*candidate, keepTypes bool) {
	const mostCandidates, share = 2, 4
	for _, sweep := range []func(*candidate){t.sweepWords, t.sweepLengths, func(c *candidate) { t.sweepPairs(c, keepTypes) }} {
		t.spent = stepsPerPhase - stepsPerPhase/share
		for _, c := range slices.Backward(candidates[max(len(candidates)-mostCandidates, 0):]) {
			sweep(c)
		}
	}
}

// sweepWords puts each of the code's strings in each variable, and alone on the command line.
func (t *trial) sweepWords(c *candidate) {
	for _, word := range t.own(mir.TypeString) {
		for _, variable := range c.variables {
			t.tryEdit(c, func(e *editable) {
				e.Env = map[string]string{}
				maps.Copy(e.Env, c.Env)
				e.Env[variable] = word.Text
			})
		}
		if c.Entry == "" && len(t.function.Params) > 0 {
			t.tryEdit(c, func(e *editable) { e.Args[0].Contents.Items = []outcome.Value{{Const: word}} })
		}
	}
}

// sweepLengths gives each string and array the lengths around the code's ints, as those may be bounds or indexes.
func (t *trial) sweepLengths(c *candidate) {
	const longest = 2048
	var lengths []int
	for _, n := range t.own(mir.TypeInt) {
		if n.Bits > 0 && n.Bits <= longest {
			lengths = append(lengths, int(n.Bits)-1, int(n.Bits), int(n.Bits)+1)
		}
	}
	slices.Sort(lengths)
	lengths = slices.Compact(lengths)
	slots := newEditable(c.Input).slots
	for at, slot := range slots[:min(len(slots), mostSlots)] {
		if slot.Type != mir.TypeString && slot.Type != mir.TypeArray {
			continue
		}
		for _, length := range lengths {
			t.tryEdit(c, func(e *editable) { resize(e.slots[at], length, c.Entry == "") })
			if slot.Type == mir.TypeString {
				t.followHints(t.last, at)
			}
		}
	}
}

// resize fills a string or an array with parts that differ, so that a wrong index shows.
func resize(v *outcome.Value, length int, wantsWords bool) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	if v.Type == mir.TypeString {
		v.Text = strings.Repeat(letters, length/len(letters)+1)[:length]
		return
	}
	items := v.Contents.Items
	for i := len(items); i < length; i++ {
		switch {
		case i == 0 && wantsWords || i > 0 && items[0].Type == mir.TypeString:
			items = append(items, outcome.Value{Const: mir.String(strconv.Itoa(i + 1))})
		case i == 0 || items[0].Contents == nil:
			items = append(items, outcome.Value{Const: mir.Int(int64(i + 1))})
		default:
			items = append(items, items[0])
		}
	}
	v.Contents.Items = items[:length]
}

// followHints puts in a string, in place of each part of it that was compared, what that was compared with.
func (t *trial) followHints(c *candidate, at int) {
	slots := newEditable(c.Input).slots
	for _, hint := range c.compared {
		for _, way := range [][2]mir.Const{hint, {hint[1], hint[0]}} {
			if at < len(slots) && slots[at].Type == mir.TypeString && way[0].Text != "" && strings.Contains(slots[at].Text, way[0].Text) {
				t.tryEdit(c, func(e *editable) { t.approach(e.slots[at], way[0], way[1]) })
			}
		}
	}
}

// pairedEdges are tried against each other, row by row.
var pairedEdges = [][]mir.Const{
	{mir.Float(0), mir.Float(math.Copysign(0, -1)), mir.Float(math.NaN()), mir.Float(1), mir.Float(-2.5), mir.Float(math.Inf(1)), mir.Float(math.Inf(-1))},
	{mir.Int(0), mir.Int(1), mir.Int(-1), mir.Int(math.MaxInt64), mir.Int(math.MinInt64)},
	{mir.String(""), mir.String("a"), mir.String("é")},
	{mir.Bool(false), mir.Bool(true)},
	{mir.Int(1), mir.Float(1), mir.Int(1<<53 + 1), mir.Float(1 << 53), {}},
}

// sweepPairs tries edges in two places at once, as an operator may trap unless both its operands change type.
func (t *trial) sweepPairs(c *candidate, keepTypes bool) {
	slots := newEditable(c.Input).slots
	var places []int
	for at, slot := range slots {
		if slot.Contents == nil && len(places) < mostSlots {
			places = append(places, at)
		}
	}
	for _, edges := range pairedEdges {
		for i, first := range places {
			for _, second := range places[:i] {
				t.tryPairs(c, [2]int{first, second}, edges, func(at int, edge mir.Const) bool { return !keepTypes || slots[at].Type == edge.Type })
			}
		}
		if !keepTypes && len(places) > 2 { // the others may have to be of that type too
			alike := withAll(c, places, edges[len(edges)/2])
			for i, first := range places[1:] {
				t.tryPairs(alike, [2]int{first, places[i]}, edges, func(int, mir.Const) bool { return true })
			}
		}
	}
}

func withAll(c *candidate, places []int, constant mir.Const) *candidate {
	e := newEditable(c.Input)
	for _, at := range places {
		e.slots[at].Const = constant
	}
	return &candidate{Input: e.Input}
}

func (t *trial) tryPairs(c *candidate, places [2]int, edges []mir.Const, fits func(at int, edge mir.Const) bool) {
	for _, a := range edges {
		for _, b := range edges {
			if fits(places[0], a) && fits(places[1], b) {
				t.tryEdit(c, func(e *editable) { e.slots[places[0]].Const, e.slots[places[1]].Const = a, b })
			}
		}
	}
}
