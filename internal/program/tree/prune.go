package tree

import (
	"slices"

	"github.com/prepcheck/prepcheck/hako"
)

// Pruned returns a file without the declarations that its entry cannot reach, going by names alone.
// The bodies that stay are shared with the original.
func Pruned(file *hako.File) *hako.File {
	used := names{"Main": true, "main": true, "birth": true, "toString": true, "str": true, "stringify": true}
	used.addAll(&hako.Block{Stmts: file.Script})
	seen := map[hako.Node]bool{}
	for count := -1; count != len(seen); {
		count = len(seen)
		used.follow(file, seen)
	}
	pruned := *file
	pruned.Boxes = nil
	for _, box := range kept(file.Boxes, func(b *hako.Box) bool { return used[b.Name] }) {
		smaller := *box
		smaller.Methods = kept(box.Methods, func(m *hako.Method) bool { return used[m.Name] })
		smaller.Fields = kept(box.Fields, func(f *hako.Field) bool { return used[f.Name] })
		smaller.Delegates = kept(box.Delegates, func(d *hako.Delegate) bool { return used[d.Name] })
		pruned.Boxes = append(pruned.Boxes, &smaller)
	}
	pruned.Functions = kept(file.Functions, func(m *hako.Method) bool { return used[m.Name] })
	pruned.Tables = kept(file.Tables, func(t *hako.Table) bool { return used[t.Name] })
	pruned.Enums = kept(file.Enums, func(e *hako.Enum) bool {
		return used[e.Name] || slices.ContainsFunc(e.Variants, func(v hako.Variant) bool { return used[v.Name] })
	})
	return &pruned
}

func kept[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

type names map[string]bool

// follow adds the names in each declaration that is used and not yet seen.
func (used names) follow(file *hako.File, seen map[hako.Node]bool) {
	methods := slices.Clone(file.Functions)
	for _, box := range file.Boxes {
		if !used[box.Name] {
			continue
		}
		methods = append(methods, box.Methods...)
		for _, field := range box.Fields {
			if used[field.Name] && !seen[field] {
				seen[field], used[field.Type] = true, true
				used.addAll(field.Value)
			}
		}
		for _, delegate := range box.Delegates {
			if used[delegate.Name] {
				seen[delegate], used[delegate.Field], used[delegate.Method] = true, true, true
			}
		}
	}
	for _, method := range methods {
		if used[method.Name] && !seen[method] {
			seen[method] = true
			used.addAll(method.Body)
		}
	}
}

func (used names) addAll(root hako.Node) {
	hako.Inspect(root, func(node hako.Node) bool {
		switch n := node.(type) {
		case *hako.Name:
			used[n.Name] = true
		case *hako.Call:
			used[n.Name] = true
		case *hako.MethodCall:
			used[n.Name] = true
		case *hako.FieldOf:
			used[n.Name] = true
		case *hako.New:
			used[n.Box] = true
		case *hako.NewVariant:
			used[n.Enum] = true
		case *hako.GuardLet:
			used[n.Pattern.Name] = true
		case *hako.NewRecord:
			used[n.Record] = true
			for _, entry := range n.Entries {
				used[entry.Key] = true
			}
		case *hako.Match:
			for _, arm := range n.Arms {
				if arm.Shape != nil {
					used[arm.Shape.Name] = true
				}
			}
		}
		return true
	})
}
