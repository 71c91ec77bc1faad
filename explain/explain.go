// Package explain says where each collection flows, and why each generic call
// is, or is not, one that an optimizer can rewrite.
package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/internal/typeflow"
	"github.com/prepcheck/prepcheck/mir"
)

// Explanation covers the functions of a module that make or use collections.
type Explanation struct {
	Functions []*Function `json:"functions"`
}

// Function explains one function. Values and blocks are given by their ids.
type Function struct {
	Name  string `json:"name"`
	Flows []Flow `json:"flows"`
	// Types lists each value that can be a collection.
	Types []Typed `json:"types"`
	Calls []Call  `json:"calls"`

	Code *mir.Function `json:"-"`
}

// Flow is where the collection from one newbox goes, through copies, phis and selects.
type Flow struct {
	Origin int64   `json:"origin"`
	Type   string  `json:"type"`
	Values []int64 `json:"values"`
	Calls  []Use   `json:"calls"`
}

// Use is a call of a method or a helper.
type Use struct {
	Block  int64  `json:"block"`
	Box    int64  `json:"box"`
	Method string `json:"method"`
}

func (u Use) String() string { return fmt.Sprintf("%%%d.%s() in block %d", u.Box, u.Method, u.Block) }

// Typed is a value, and the types that it can have.
type Typed struct {
	Value int64  `json:"value"`
	Type  string `json:"type"`
}

// Call is a generic collection call, and the trace of its receiver.
type Call struct {
	Use
	LoopDepth int `json:"loop_depth"`
	Trace
}

// Trace says where a value comes from.
type Trace struct {
	Function string `json:"function"`
	Value    int64  `json:"value"`
	Type     string `json:"type"`
	// Eligible is set if it comes only from newboxes of arrays, or only of maps.
	Eligible bool `json:"eligible"`
	// Paths leads back to each kind of origin by a shortest way.
	Paths []Path `json:"paths"`
	// Blocker says why it is not eligible.
	Blocker string `json:"blocker,omitempty"`
	// Cycle is a cycle through several phis behind an eligible value. An analysis
	// that types a phi only once all its inputs are typed stops there.
	Cycle []int64 `json:"cycle,omitempty"`
}

// Path is a value, the value that it comes from, and so on to an origin.
type Path struct {
	Values []int64 `json:"values"`
	// Skipped counts the values left out before the last, in a very long path.
	Skipped int    `json:"skipped,omitempty"`
	Origin  string `json:"origin"`
}

// Module explains a valid module.
func Module(m *mir.Module, entry string) *Explanation {
	e := &Explanation{Functions: []*Function{}}
	for _, f := range typeflow.Analyze(m, typeflow.Options{Entry: entry}).Functions {
		if explained := newGraph(f).explain(); len(explained.Flows)+len(explained.Calls) > 0 {
			e.Functions = append(e.Functions, explained)
		}
	}
	return e
}

// Value traces the value with that id, in the named function or else in each that has one.
func Value(m *mir.Module, entry, function string, id int64) ([]Trace, error) {
	var traces []Trace
	for _, f := range typeflow.Analyze(m, typeflow.Options{Entry: entry}).Functions {
		if v := f.Func.ValueByID(id); v != mir.NoValue && f.Defs[v].Node >= 0 && cmp.Or(function, f.Func.Name) == f.Func.Name {
			traces = append(traces, newGraph(f).trace(v))
		}
	}
	if len(traces) == 0 {
		return nil, fmt.Errorf("no value %%%d is defined in %s", id, cmp.Or(function, "any function"))
	}
	return traces, nil
}

func (g *graph) explain() *Function {
	f := g.Func
	e := &Function{Name: f.Name, Code: f, Flows: []Flow{}, Types: []Typed{}, Calls: []Call{}}
	uses := map[mir.Value][]Use{}
	for node, in := range g.Reached() {
		if len(in.Args) == 0 || in.Op != mir.OpMethod && (in.Op != mir.OpCall || mir.HelperNamed(in.Name) == nil) {
			continue
		}
		use := Use{f.BlockID(f.Blocks[node].Label), f.ValueID(in.Args[0]), in.Name}
		uses[in.Args[0]] = append(uses[in.Args[0]], use)
		if check.HasHelper(in) && g.Types(in.Args[0]).Has(mir.Collections) {
			e.Calls = append(e.Calls, Call{use, g.Loops().Depth(node), g.trace(in.Args[0])})
		}
	}
	for v := mir.Value(1); int(v) < f.NumValues(); v++ {
		if g.Defs[v].Node >= 0 && g.Types(v).Has(mir.Collections) {
			e.Types = append(e.Types, Typed{f.ValueID(v), g.Types(v).String()})
		}
		if kind := g.originKind(v); kind == fromArray || kind == fromMap {
			e.Flows = append(e.Flows, g.flow(v, uses))
		}
	}
	slices.SortFunc(e.Types, func(a, b Typed) int { return cmp.Compare(a.Value, b.Value) })
	return e
}

func (g *graph) flow(origin mir.Value, uses map[mir.Value][]Use) Flow {
	flow := Flow{Origin: g.Func.ValueID(origin), Type: g.Defs[origin].Instr.Name, Calls: []Use{}}
	seen := map[int]bool{}
	for work := []int{int(origin)}; len(work) > 0; work = work[1:] {
		if v := work[0]; !seen[v] {
			seen[v], work = true, append(work, g.users[v]...)
			flow.Values, flow.Calls = append(flow.Values, g.Func.ValueID(mir.Value(v))), append(flow.Calls, uses[mir.Value(v)]...)
		}
	}
	slices.Sort(flow.Values)
	return flow
}
