package explain

import (
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

func (g *graph) variable(v mir.Value) string { return g.Func.Variable(g.Defs[v].Instr, v) }

// source says which variable a value is and on which line it gets it, as in "[row, line 12]". It is empty without source.
func (g *graph) source(v mir.Value) string {
	name, line := g.variable(v), 0
	if g.Defs[v].Instr != nil {
		line = g.Defs[v].Instr.Source().Line
	}
	switch {
	case name != "" && line > 0:
		return fmt.Sprintf("[%s, line %d]", name, line)
	case name != "":
		return "[" + name + "]"
	case line > 0:
		return fmt.Sprintf("[line %d]", line)
	}
	return ""
}

// sources returns the source of each value in a trace, by its id, or nil without source.
func (g *graph) sources(t Trace) map[int64]string {
	if !g.Func.FromSource {
		return nil
	}
	if g.byID == nil {
		g.byID = map[int64]mir.Value{}
		for v := mir.Value(1); int(v) < g.Func.NumValues(); v++ {
			g.byID[g.Func.ValueID(v)] = v
		}
	}
	ids := t.Cycle
	for _, path := range t.Paths {
		ids = slices.Concat(ids, path.Values)
	}
	sources := map[int64]string{}
	for _, id := range ids {
		sources[id] = g.source(g.byID[id])
	}
	return sources
}
