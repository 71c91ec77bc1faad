package mir

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// DropHints removes every key that carries no meaning, and forgets how each
// supported instruction was spelt.
func (m *Module) DropHints() {
	m.hints, m.hinted, m.source = nil, Declarations{}, nil
	for _, f := range m.Functions {
		f.hints, f.boolHints, f.hasRoutes = nil, nil, false
		for block, in := range f.Instrs() {
			block.hints = nil
			if in.Op != OpUnsupported {
				in.forgetSpelling()
			}
		}
	}
}

// trueHints returns the module's hints, with the "cfg" summary of each edited
// function made anew.
func (m *Module) trueHints() members {
	if !slices.ContainsFunc(m.Functions, func(f *Function) bool { return f.edited }) {
		return m.hints
	}
	var s splitter
	byName := m.ByName()
	return m.hints.with("cfg", func(cfg jsontext.Value) jsontext.Value {
		if cfg.Kind() != '{' {
			return cfg
		}
		return objectOf(s.object(cfg, nil).with("functions", func(list jsontext.Value) jsontext.Value {
			var summaries []jsontext.Value
			for _, summary := range s.array(list, nil) {
				at, ok := byName[s.text(s.object(summary, nil).get("name"))]
				if !ok {
					continue
				} else if m.Functions[at].edited {
					summary = cfgSummary(m.Functions[at])
				}
				summaries = append(summaries, summary)
			}
			return arrayOf(summaries)
		}))
	})
}

// with returns a copy in which the value under key, if there is one, went through change.
func (ms members) with(key string, change func(jsontext.Value) jsontext.Value) members {
	changed := slices.Clone(ms)
	for i := range changed {
		if changed[i].key == key {
			changed[i].value = change(changed[i].value)
		}
	}
	return changed
}

// cfgSummary describes a function's blocks as Hakorune's compiler does.
func cfgSummary(f *Function) jsontext.Value {
	flow := NewFlow(f)
	id := func(node int) jsontext.Value { return jsonInt(f.BlockID(f.Blocks[node].Label)) }
	var blocks []jsontext.Value
	for node, block := range f.Blocks {
		var successors []jsontext.Value
		for _, succ := range flow.Succs[node] {
			successors = append(successors, id(succ))
		}
		terminator := "None"
		end := block.Terminator()
		if end != nil {
			terminator = map[Op]string{OpJump: "Jump", OpBranch: "Branch", OpRet: "Return"}[end.Op]
		}
		blocks = append(blocks, objectOf(members{
			{"id", id(node)}, {"reachable", strconv.AppendBool(nil, flow.Reachable(node))},
			{"successors", arrayOf(successors)}, {"terminator", jsonString(terminator)},
		}))
	}
	return objectOf(members{{"blocks", arrayOf(blocks)}, {"entry_block", id(0)}, {"name", jsonString(f.Name)}})
}

// placeKey finds the keys by which Hakorune's plans and facts point into a function's code.
var placeKey = regexp.MustCompile(`"(\w+_)?(block|instruction_index|value|use_count)"\s*:\s*[0-9]`)

// trueHints returns the function's hints without those that its changes may
// have made untrue: facts about values that are gone, and plans that point at code.
func (f *Function) trueHints() members {
	if f.hints == nil || !f.edited && f.boolHints == nil {
		return f.hints
	}
	live := map[int64]bool{}
	stale := f.edited
	for _, param := range f.Params {
		live[f.ValueID(param)] = true
	}
	for _, in := range f.Instrs() {
		if in.Dst != NoValue {
			// A hint of "i1" would turn this int into a bool.
			misread := in.Op == OpConst && in.Const.Type == TypeInt && f.boolHints[f.ValueID(in.Dst)]
			live[f.ValueID(in.Dst)], stale = !misread, stale || misread
		}
	}
	if !stale {
		return f.hints
	}
	var s splitter
	return f.hints.with("metadata", func(metadata jsontext.Value) jsontext.Value {
		if metadata.Kind() != '{' {
			return metadata
		}
		tables := s.object(metadata, nil)
		for i, table := range tables {
			switch table.value.Kind() {
			case '[':
				tables[i].value = arrayOf(slices.DeleteFunc(s.array(table.value, nil), func(plan jsontext.Value) bool {
					return placeKey.Match(plan)
				}))
			case '{':
				tables[i].value = objectOf(slices.DeleteFunc(s.object(table.value, nil), func(fact member) bool {
					id, err := strconv.ParseInt(fact.key, 10, 64)
					aboutType := table.key == "value_types" || table.key == "storage_classes"
					return err == nil && (!live[id] || !aboutType)
				}))
			default:
			}
		}
		return objectOf(tables)
	})
}
