package explain

import (
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/internal/base/cfg"
	"github.com/prepcheck/prepcheck/mir"
)

// The kinds of origin.
const (
	fromArray = iota
	fromMap
	fromElsewhere
	numKinds
	noOrigin = numKinds
)

// graph links each value of a function to the copies, phis and selects that pass it on.
type graph struct {
	*typeflow.Function
	// users is indexed by value. NoValue leads to every origin.
	users [][]int
	// back holds, for each kind of origin, each value's step on a shortest way back to one.
	back [numKinds][]step
	// cycleBehind is, for each value, the header of a cycle of several phis that it comes through.
	cycleBehind []mir.Value
	cycles      map[mir.Value][]int64
	loops       *cfg.Forest
	texts       map[*mir.Instr]string
	byID        map[int64]mir.Value // made when a source is first looked up
}

type step struct {
	previous, origin mir.Value // origin is NoValue if there is no way
	distance         int
	merge            mir.Value // the first value on the way that an array and a map both reach
}

func (g *graph) inputs(v mir.Value) []mir.Value { return check.Inputs(g.Flow, g.Defs[v]) }

func (g *graph) originKind(v mir.Value) int {
	switch def := g.Defs[v]; {
	case def.Node < 0 || g.inputs(v) != nil:
		return noOrigin
	case def.Instr != nil && def.Instr.Op == mir.OpNewBox && def.Instr.Name == mir.ArrayBox:
		return fromArray
	case def.Instr != nil && def.Instr.Op == mir.OpNewBox && def.Instr.Name == mir.MapBox:
		return fromMap
	}
	return fromElsewhere
}

func newGraph(f *typeflow.Function) *graph {
	n := f.Func.NumValues()
	g := &graph{Function: f, users: make([][]int, n), cycles: map[mir.Value][]int64{}, texts: map[*mir.Instr]string{}}
	var origins [numKinds + 1][]mir.Value
	for v := mir.Value(1); int(v) < n; v++ {
		for _, input := range g.inputs(v) {
			g.users[input] = append(g.users[input], int(v))
		}
		kind := g.originKind(v)
		origins[kind] = append(origins[kind], v)
		if kind != noOrigin {
			g.users[mir.NoValue] = append(g.users[mir.NoValue], int(v))
		}
	}
	for kind := range g.back {
		g.findWays(kind, origins[kind])
	}
	g.findCycles()
	return g
}

func (g *graph) findWays(kind int, origins []mir.Value) {
	back := make([]step, len(g.users))
	for _, origin := range origins {
		back[origin].origin = origin
	}
	for work := origins; len(work) > 0; work = work[1:] {
		v := work[0]
		if kind == fromMap && back[v].merge == mir.NoValue && g.back[fromArray][v].origin != mir.NoValue {
			back[v].merge = v
		}
		for _, user := range g.users[v] {
			if back[user].origin == mir.NoValue {
				back[user], work = step{v, back[v].origin, back[v].distance + 1, back[v].merge}, append(work, mir.Value(user))
			}
		}
	}
	g.back[kind] = back
}

func (g *graph) findCycles() {
	values := cfg.New(g.users)
	g.loops, g.cycleBehind = values.Loops(), make([]mir.Value, len(g.users))
	// A cycle with one phi is no obstacle to an analysis that looks through copies.
	tangled := map[*cfg.Loop]bool{}
	for _, v := range values.Order[1:] {
		loop := g.loops.Innermost[v]
		if loop != nil && g.Defs[v].Instr.Op == mir.OpPhi {
			if loop.Header == v {
				loop = loop.Parent
			}
			tangled[loop] = true
		}
	}
	for _, v := range values.Order[1:] {
		loop := g.loops.Innermost[v]
		if g.cycleBehind[v] == mir.NoValue && loop != nil && loop.Header == v && tangled[loop] {
			g.cycleBehind[v] = mir.Value(v)
		}
		for _, user := range g.users[v] {
			if g.cycleBehind[user] == mir.NoValue {
				g.cycleBehind[user] = g.cycleBehind[v]
			}
		}
	}
}

// cycle returns a shortest way from a header back to itself that is no plain self-reference.
func (g *graph) cycle(header mir.Value) []int64 {
	known, ok := g.cycles[header]
	if ok || header == mir.NoValue {
		return known
	}
	loop, reachedFrom := g.loops.Innermost[header], map[mir.Value]mir.Value{}
	for work := []mir.Value{header}; len(work) > 0 && reachedFrom[header] == mir.NoValue; work = work[1:] {
		for _, input := range g.inputs(work[0]) {
			if reachedFrom[input] == mir.NoValue && input != work[0] && g.loops.Contains(loop, int(input)) {
				reachedFrom[input], work = work[0], append(work, input)
			}
		}
	}
	ids := []int64{g.Func.ValueID(header)}
	for v := reachedFrom[header]; v != header && v != mir.NoValue; v = reachedFrom[v] {
		ids = append(ids, g.Func.ValueID(v))
	}
	ids = append(ids, ids[0])
	slices.Reverse(ids)
	g.cycles[header] = ids
	return ids
}

// longestPath is the number of values of a path or a cycle that are shown.
const longestPath = 100

func (g *graph) trace(v mir.Value) Trace {
	t := Trace{Function: g.Func.Name, Value: g.Func.ValueID(v), Type: g.Types(v).String()}
	for _, back := range g.back {
		origin := back[v].origin
		if origin != mir.NoValue {
			path := Path{Skipped: max(back[v].distance-longestPath, 0), Origin: g.describe(origin)}
			for at := v; at != origin && len(path.Values) < longestPath; at = back[at].previous {
				path.Values = append(path.Values, g.Func.ValueID(at))
			}
			path.Values = append(path.Values, g.Func.ValueID(origin))
			t.Paths = append(t.Paths, path)
		}
	}
	switch merge, other := g.back[fromMap][v].merge, g.back[fromElsewhere][v].origin; {
	case merge != mir.NoValue:
		t.Blocker = fmt.Sprintf("%s merges an array with a map", g.brief(g.Defs[merge].Instr))
	case other != mir.NoValue:
		t.Blocker = fmt.Sprintf("it comes from %%%d, %s", g.Func.ValueID(other), g.describe(other))
	default:
		t.Eligible, t.Cycle = true, g.cycle(g.cycleBehind[v])
		t.CycleSkipped = max(len(t.Cycle)-1-longestPath, 0)
		if t.CycleSkipped > 0 {
			t.Cycle = append(t.Cycle[:longestPath:longestPath], t.Cycle[0])
		}
	}
	t.Sources = g.sources(t)
	return t
}

func (g *graph) describe(origin mir.Value) string {
	in := g.Defs[origin].Instr
	switch {
	case in == nil:
		return "a parameter"
	case in.Op == mir.OpNewBox:
		return "newbox " + in.Name
	case in.Op == mir.OpFieldGet:
		return "the field " + in.Name
	case in.Op == mir.OpMethod && in.Name == "get":
		return "an element of another collection"
	case in.Op.IsCall():
		return "the result of a call: " + g.brief(in)
	}
	return g.brief(in)
}

// brief is an instruction's text, cut short: a phi can have thousands of inputs, and stand in thousands of traces.
func (g *graph) brief(in *mir.Instr) string {
	if g.texts[in] == "" {
		const longest = 200
		text := g.Func.InstrText(in)
		g.texts[in] = fmt.Sprintf("%.*s", longest, text)
		if g.texts[in] != text {
			g.texts[in] += "…"
		}
	}
	return g.texts[in]
}
