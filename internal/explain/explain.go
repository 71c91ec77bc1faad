// Package explain says where each collection flows, and why each generic call
// is, or is not, one that an optimizer can rewrite.
package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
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
	Origin int64 `json:"origin"`
	// Source is the variable and the line of the newbox, in a module that was lowered from source.
	Source string  `json:"source,omitempty"`
	Type   string  `json:"type"`
	Values []int64 `json:"values"`
	Calls  []Use   `json:"calls"`
	// Partial is set if there are more of either, in a function where very many collections mix.
	Partial bool `json:"partial,omitempty"`
}

// Use is a call of a method or a helper.
type Use struct {
	Block  int64  `json:"block"`
	Box    int64  `json:"box"`
	Method string `json:"method"`
	// Source is the file and the line of the call, and Variable its receiver, if they are known.
	Source   string `json:"source,omitempty"`
	Variable string `json:"variable,omitempty"`
}

func (u Use) String() string {
	if u.Source == "" {
		return fmt.Sprintf("%%%d.%s() in block %d", u.Box, u.Method, u.Block)
	}
	return fmt.Sprintf("%s.%s() at %s", cmp.Or(u.Variable, fmt.Sprintf("%%%d", u.Box)), u.Method, u.Source)
}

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
	// CycleSkipped counts the values left out before the last, in a very long cycle.
	CycleSkipped int `json:"cycle_skipped,omitempty"`
	// Sources gives the variable and the line of each value above, in a module that was lowered from source.
	Sources map[int64]string `json:"sources,omitempty"`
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
		explained := newGraph(f).explain()
		if len(explained.Flows)+len(explained.Calls) > 0 {
			e.Functions = append(e.Functions, explained)
		}
	}
	return e
}

// Value traces the value with that id, in the named function or else in each that has one.
func Value(m *mir.Module, entry, function string, id int64) ([]Trace, error) {
	var traces []Trace
	for _, f := range typeflow.Analyze(m, typeflow.Options{Entry: entry}).Functions {
		v := f.Func.ValueByID(id)
		if v != mir.NoValue && f.Defs[v].Node >= 0 && cmp.Or(function, f.Func.Name) == f.Func.Name {
			traces = append(traces, newGraph(f).trace(v))
		}
	}
	if len(traces) == 0 {
		return nil, fmt.Errorf("no value %%%d is defined in %s", id, cmp.Or(function, "any function"))
	}
	return traces, nil
}

// Sites traces the receivers of these calls.
func Sites(m *mir.Module, sites []corpus.Site) []Trace {
	analysis, graphs := typeflow.Analyze(m, typeflow.Options{}), map[string]*graph{}
	var traces []Trace
	for _, site := range sites {
		f := analysis.Named(site.Function)
		if f == nil {
			continue
		}
		if graphs[site.Function] == nil {
			graphs[site.Function] = newGraph(f)
		}
		v := f.Func.ValueByID(site.Box)
		if v != mir.NoValue && f.Defs[v].Node >= 0 {
			traces = append(traces, graphs[site.Function].trace(v))
		}
	}
	return traces
}

func (g *graph) explain() *Function {
	f := g.Func
	e := &Function{Name: f.Name, Code: f, Flows: []Flow{}, Types: []Typed{}, Calls: []Call{}}
	uses := map[mir.Value][]Use{}
	for node, in := range g.Reached() {
		if len(in.Args) == 0 || in.Op != mir.OpMethod && (in.Op != mir.OpCall || mir.HelperNamed(in.Name) == nil) {
			continue
		}
		use := Use{f.BlockID(f.Blocks[node].Label), f.ValueID(in.Args[0]), in.Name, in.Source().String(), g.variable(in.Args[0])}
		uses[in.Args[0]] = append(uses[in.Args[0]], use)
		if check.HasHelper(in) && g.Types(in.Args[0]).Has(mir.Collections) {
			e.Calls = append(e.Calls, Call{use, g.Loops().Depth(node), g.trace(in.Args[0])})
		}
	}
	// If every collection reaches every call, the flows in full are the square of the function's size.
	const roomPerInstr, leastRoom, leastListed = 10, 20_000, 10
	room := max(roomPerInstr*f.Size(), leastRoom)
	for v := mir.Value(1); int(v) < f.NumValues(); v++ {
		if g.Defs[v].Node >= 0 && g.Types(v).Has(mir.Collections) {
			e.Types = append(e.Types, Typed{f.ValueID(v), g.Types(v).String()})
		}
		kind := g.originKind(v)
		if kind == fromArray || kind == fromMap {
			flow := g.flow(v, uses, max(room, leastListed))
			e.Flows, room = append(e.Flows, flow), room-len(flow.Values)-len(flow.Calls)
		}
	}
	slices.SortFunc(e.Types, func(a, b Typed) int { return cmp.Compare(a.Value, b.Value) })
	return e
}

// flow lists at most that many values, the nearest first, and as many calls.
func (g *graph) flow(origin mir.Value, uses map[mir.Value][]Use, most int) Flow {
	flow := Flow{Origin: g.Func.ValueID(origin), Source: g.source(origin), Type: g.Defs[origin].Instr.Name, Calls: []Use{}}
	seen, work := map[int]bool{int(origin): true}, []int{int(origin)}
	for at := 0; at < len(work); at++ {
		v := mir.Value(work[at])
		calls := uses[v][:min(len(uses[v]), most-len(flow.Calls))]
		flow.Values, flow.Calls = append(flow.Values, g.Func.ValueID(v)), append(flow.Calls, calls...)
		flow.Partial = flow.Partial || len(calls) < len(uses[v])
		for _, user := range g.users[v] {
			if seen[user] {
				continue
			} else if len(work) == most {
				flow.Partial = true
				break
			}
			seen[user], work = true, append(work, user)
		}
	}
	slices.Sort(flow.Values)
	return flow
}
