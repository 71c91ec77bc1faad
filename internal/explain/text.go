package explain

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
)

func joined(ids []int64, separator string) string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = strconv.FormatInt(id, 10)
	}
	return strings.Join(texts, separator)
}

// chain joins ids with arrows; skipped of them are missing before the last.
func chain(ids []int64, skipped int, sources map[int64]string) string {
	var links []string
	for i, id := range ids {
		if skipped > 0 && i == len(ids)-1 {
			links = append(links, fmt.Sprintf("(%d more)", skipped))
		}
		links = append(links, strings.TrimSpace(fmt.Sprintf("%d %s", id, sources[id])))
	}
	return strings.Join(links, " → ")
}

func (p Path) String() string { return p.text(nil) }

func (p Path) text(sources map[int64]string) string {
	return fmt.Sprintf("%s (%s)", chain(p.Values, p.Skipped, sources), p.Origin)
}

// Lines returns the trace as text.
func (t Trace) Lines() []string {
	var lines []string
	for _, path := range t.Paths {
		lines = append(lines, path.text(t.Sources))
	}
	switch {
	case t.Cycle != nil:
		lines = append(lines, "behind the cycle of phis "+chain(t.Cycle, t.CycleSkipped, t.Sources)+
			": an analysis that types a phi only once all its inputs are typed stops there")
	case t.Eligible:
	case t.Type == mir.Arrays.String() || t.Type == mir.Maps.String():
		lines = append(lines, "blocked: "+t.Blocker+"; but in the whole module it is always of the type "+t.Type)
	default:
		lines = append(lines, "blocked: "+t.Blocker+"; it can be "+t.Type)
	}
	return lines
}

func (t Trace) String() string {
	return fmt.Sprintf("%%%d in %s: %s\n  %s\n", t.Value, t.Function, t.Type, strings.Join(t.Lines(), "\n  "))
}

// Verdict says in a few words what an optimizer should do with the call.
func (c Call) Verdict() string {
	switch {
	case !c.Eligible:
		return "not eligible"
	case c.LoopDepth == 0:
		return "eligible, outside any loop"
	}
	return fmt.Sprintf("eligible, in a loop %d deep", c.LoopDepth)
}

func (f Flow) String() string {
	calls := make([]string, len(f.Calls))
	for i, call := range f.Calls {
		calls[i] = call.String()
	}
	values := joined(f.Values, ", ")
	if f.Partial {
		values, calls = values+", …", append(calls, "…")
	} else if len(calls) == 0 {
		calls = []string{"no call"}
	}
	return fmt.Sprintf("%%%d = newbox %s\n  flows to %s\n  used by  %s", f.Origin, strings.TrimSpace(f.Type+" "+f.Source), values, strings.Join(calls, ", "))
}

// TypeTable returns a line for each type, with the values that have it.
func (f *Function) TypeTable() []string {
	var order []string
	byType := map[string][]int64{}
	for _, typed := range f.Types {
		if byType[typed.Type] == nil {
			order = append(order, typed.Type)
		}
		byType[typed.Type] = append(byType[typed.Type], typed.Value)
	}
	for i, name := range order {
		order[i] = fmt.Sprintf("%s (%d values): %s", name, len(byType[name]), joined(byType[name], ", "))
	}
	return order
}

func (e *Explanation) String() string {
	if len(e.Functions) == 0 {
		return "The module makes no array or map, and has no generic collection call.\n"
	}
	var lines []string
	add := func(indent string, texts ...string) {
		for _, text := range texts {
			lines = append(lines, indent+strings.ReplaceAll(text, "\n", "\n"+indent))
		}
	}
	for _, f := range e.Functions {
		add("", "function "+f.Name, "  Flows")
		for _, flow := range f.Flows {
			add("    ", flow.String())
		}
		add("  ", "Types")
		add("    ", f.TypeTable()...)
		add("  ", fmt.Sprintf("Generic calls (%d)", len(f.Calls)))
		for _, call := range f.Calls {
			add("    ", call.Use.String()+": "+call.Verdict())
			add("      ", call.Lines()...)
		}
		add("", "")
	}
	return strings.Join(lines, "\n")
}
