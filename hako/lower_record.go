package hako

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// record is what is known of a value that is a record. In MIR it is a box. It has no identity
// because it may stand only where its type is known, and so is never changed or compared.
type record struct {
	*Box
	fields map[string]mir.Value // nil unless it is known what the record was made of
}

func (n *names) recordNamed(name string) *Box {
	box := n.boxes[name]
	if box == nil || box.Kind != Record {
		return nil
	}
	return box
}

// recordType returns nil for a value that is no record.
func (l *lowering) recordType(value mir.Value) *Box {
	if l.records[value] == nil {
		return nil
	}
	return l.records[value].Box
}

func (l *lowering) noRecord(value mir.Value) mir.Value {
	if l.records[value] != nil {
		l.fail("a record can only be put in a local, read by field, or passed to a parameter declared as %s", l.records[value].Name)
	}
	return value
}

// arguments lowers those of a call. One may be a record, if a function that the call can reach declares that.
func (l *lowering) arguments(args []Expr, callees ...*function) []mir.Value {
	var values []mir.Value
	for i, arg := range args {
		value := l.exprOrRecord(arg)
		given := l.recordType(value)
		declares := func(f *function) bool { return i < len(f.Params) && f.Params[i].Type == given.Name }
		if given != nil && !slices.ContainsFunc(callees, declares) {
			l.noRecord(value)
		}
		values = append(values, value)
	}
	return values
}

func (l *lowering) readRecord(owner mir.Value, field string) mir.Value {
	r := l.records[owner]
	if r.fieldType(field) == "" {
		l.fail("%s is no field of %s", field, r.Name)
	}
	value, known := r.fields[field]
	if known { // it keeps its exact type
		return l.define(mir.OpCopy, "", value).Dst
	}
	return l.define(mir.OpFieldGet, field, owner).Dst
}

func (l *lowering) newRecord(e *NewRecord) mir.Value {
	declared := l.recordNamed(e.Record)
	if declared == nil {
		l.fail("there is no record %s", e.Record)
	}
	return l.fillRecord(declared, e.Entries, func(field string) mir.Value {
		l.fail("the field %s of %s is missing", field, e.Record)
		return mir.NoValue
	})
}

// recordInOrder lowers new R(a, b), whose arguments are the fields as they are declared.
func (l *lowering) recordInOrder(declared *Box, args []Expr) mir.Value {
	if len(args) != len(declared.Fields) {
		l.fail("%s has %d fields, not %d", declared.Name, len(declared.Fields), len(args))
	}
	e := &NewRecord{Record: declared.Name}
	for i, field := range declared.Fields {
		e.Entries = append(e.Entries, Entry{Key: field.Name, Value: args[i]})
	}
	return l.newRecord(e)
}

func (l *lowering) with(e *With) mir.Value {
	base := l.exprOrRecord(e.Base)
	if l.records[base] == nil {
		l.fail("with takes a record")
	}
	return l.fillRecord(l.recordType(base), e.Entries, func(field string) mir.Value { return l.readRecord(base, field) })
}

// fillRecord makes a record of the entries, and asks for the fields that they leave out.
// Hakorune's reference leaves their order open, and its compiler takes that of the declaration.
func (l *lowering) fillRecord(declared *Box, entries []Entry, missing func(field string) mir.Value) mir.Value {
	given := map[string]Expr{}
	for _, entry := range entries {
		if declared.fieldType(entry.Key) == "" || given[entry.Key] != nil {
			l.fail("%s is no field of %s, or is given twice", entry.Key, declared.Name)
		}
		given[entry.Key] = entry.Value
	}
	fields := map[string]mir.Value{}
	made := l.define(mir.OpNewBox, declared.Name).Dst
	for _, field := range declared.Fields {
		if given[field.Name] != nil {
			fields[field.Name] = l.expr(given[field.Name])
		} else {
			fields[field.Name] = missing(field.Name)
		}
		l.effect(mir.OpFieldSet, field.Name, made, fields[field.Name])
	}
	l.records[made] = &record{declared, fields}
	return made
}
