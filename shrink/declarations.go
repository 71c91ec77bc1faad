package shrink

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// dropDeclarations deletes the tables that nothing reads, and the declarations of boxes.
func dropDeclarations(s *subject) []edit {
	var edits []edit
	loaded := map[string]bool{}
	for _, in := range s.instrs {
		if in.Op == mir.OpStaticLoad {
			loaded[in.Name] = true
		}
	}
	for _, table := range s.Tables {
		if !loaded[table.Name] {
			edits = append(edits, func(d *draft) {
				d.Tables = slices.DeleteFunc(d.Tables, func(t mir.Table) bool { return t.Name == table.Name })
			})
		}
	}
	for _, box := range s.Boxes {
		edits = append(edits, func(d *draft) {
			d.Boxes = slices.DeleteFunc(d.Boxes, func(b mir.Box) bool { return b.Name == box.Name })
		})
	}
	return edits
}

// shortenDeclarations deletes declared fields, and the second half of each table.
func shortenDeclarations(s *subject) []edit {
	var edits []edit
	for i, box := range s.Boxes {
		for _, field := range box.Fields {
			edits = append(edits, func(d *draft) {
				d.Boxes[i].Fields = slices.DeleteFunc(d.Boxes[i].Fields, func(f mir.Field) bool { return f == field })
			})
		}
	}
	for i, table := range s.Tables {
		if len(table.Values) > 1 {
			edits = append(edits, func(d *draft) { d.Tables[i].Values = d.Tables[i].Values[:len(table.Values)/2] })
		}
	}
	return edits
}

// dropChecks makes checked arithmetic and comparisons plain.
func dropChecks(s *subject) []edit {
	var edits []edit
	for at, in := range s.instrs {
		if in.Op == mir.OpChecked || in.Op == mir.OpCheckedCompare {
			edits = append(edits, func(d *draft) {
				_, checked := at.in(d.Module)
				checked.Op, checked.Name = checked.Operator.Op(), ""
			})
		}
	}
	return edits
}
