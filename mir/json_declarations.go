package mir

import (
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// The keys of a module that hold its Declarations.
const (
	boxesKey  = "user_box_decls"
	tablesKey = "static_data_plans"
)

// declarations leaves the keys among the hints, as they hold more than their meaning.
func (r *jsonReader) declarations(module members) Declarations {
	var d Declarations
	module = slices.Clone(module)
	for _, raw := range slices.Clone(r.list(&module, boxesKey)) {
		d.Boxes = append(d.Boxes, r.box(raw))
	}
	for _, raw := range slices.Clone(r.list(&module, tablesKey)) {
		d.Tables = append(d.Tables, r.table(raw))
	}
	return d
}

func (r *jsonReader) box(raw jsontext.Value) Box {
	r.within = raw
	r.expect('{', "the declaration of a box", raw)
	fields := r.object(raw, nil)
	box := Box{Name: r.name(&fields, "name")}
	for _, declaration := range r.list(&fields, "field_decls") {
		r.within = declaration
		parts := r.object(declaration, nil)
		field := Field{Name: r.name(&parts, "name")}
		if parts.get("declared_type").Kind() == '"' {
			field.Type = r.name(&parts, "declared_type")
		}
		box.Fields = append(box.Fields, field)
	}
	return box
}

func (r *jsonReader) table(raw jsontext.Value) Table {
	r.within = raw
	r.expect('{', "a static table", raw)
	fields := r.object(raw, nil)
	table := Table{Name: r.name(&fields, "source_name"), Element: r.name(&fields, "element")}
	for _, value := range r.requiredList(&fields, "values") {
		n, err := strconv.ParseUint(string(value), 10, 64)
		if err != nil {
			r.fail(value, "a static table holds unsigned integers, not %s", describe(value))
		}
		table.Values = append(table.Values, int64(n))
	}
	return table
}

// withDeclarations brings a module's hints in line with its Declarations.
func (m *Module) withDeclarations(hints members) members {
	if m.Equal(m.hinted) {
		return hints
	}
	var boxes, tables []jsontext.Value
	for _, box := range m.Boxes {
		boxes = append(boxes, box.json())
	}
	for _, table := range m.Tables {
		tables = append(tables, table.json())
	}
	return hints.withList(boxesKey, boxes).withList(tablesKey, tables)
}

// withList returns a copy in which key holds the list, or is absent if that is empty.
func (ms members) withList(key string, list []jsontext.Value) members {
	changed := slices.Clone(ms)
	changed.take(key)
	if len(list) == 0 {
		return changed
	}
	return append(changed, member{key, arrayOf(list)})
}

func jsonString(text string) jsontext.Value { return appendString(nil, text) }

func jsonInt(n int64) jsontext.Value { return strconv.AppendInt(nil, n, 10) }

func (b Box) json() jsontext.Value {
	var names, declarations []jsontext.Value
	for _, field := range b.Fields {
		declared := jsontext.Value("null")
		if field.Type != "" {
			declared = jsonString(field.Type)
		}
		names = append(names, jsonString(field.Name))
		declarations = append(declarations, objectOf(members{{"name", jsonString(field.Name)}, {"declared_type", declared}}))
	}
	return objectOf(members{{"name", jsonString(b.Name)}, {"fields", arrayOf(names)}, {"field_decls", arrayOf(declarations)}})
}

func (t Table) json() jsontext.Value {
	var values []jsontext.Value
	for _, n := range t.Values {
		values = append(values, strconv.AppendUint(nil, uint64(n), 10))
	}
	fields := append(members{{"source_name", jsonString(t.Name)}}, t.layout()...)
	return objectOf(append(fields, member{"values", arrayOf(values)}))
}

// layout holds the keys that Hakorune's reader wants both in a table and in each load from it.
func (t Table) layout() members {
	element, _ := IntTypeNamed(t.Element)
	return members{
		{"symbol", jsonString(".hako.static." + t.Name)},
		{"element", jsonString(t.Element)},
		{"align", jsonInt(int64(max(element.Bits/8, 1)))},
	}
}
