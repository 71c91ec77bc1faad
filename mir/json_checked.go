package mir

import "github.com/go-json-experiment/json/jsontext"

// JSON has no checked instruction. It is a binop or a compare, which a route in the function's metadata names.
const (
	arithmeticRoutes = "exact_numeric_binary_op_routes"
	shiftRoutes      = "exact_numeric_shift_routes"
	compareRoutes    = "exact_numeric_compare_routes"
)

// applyRoutes turns each instruction that a route describes in full into its checked form.
func (r *jsonReader) applyRoutes(metadata members) {
	routes := r.array(metadata.get(arithmeticRoutes), nil)
	routes = r.array(metadata.get(shiftRoutes), routes)
	routes = r.array(metadata.get(compareRoutes), routes)
	if len(routes) == 0 {
		return
	}
	checkable := map[Value]*Instr{}
	for _, in := range r.f.Instrs() {
		_, exists := in.Operator.CheckedOp()
		if exists && in.Op == in.Operator.Op() {
			checkable[in.Dst] = in
		}
	}
	for _, raw := range routes {
		route := r.object(raw, nil)
		in := checkable[r.knownValue(route.get("dst"))]
		if in == nil || in.Operator.String() != r.text(route.get("operation")) {
			continue
		}
		typeName := r.text(route.get("declared_type"))
		_, exact := IntTypeNamed(typeName)
		sameOperands := in.Args[0] == r.knownValue(route.get("lhs")) && in.Args[1] == r.knownValue(route.get("rhs"))
		if exact && sameOperands {
			in.Op, _ = in.Operator.CheckedOp()
			in.Name = typeName
			if in.origin != nil {
				in.origin.op, in.origin.name = in.Op, in.Name
			}
		}
	}
	r.f.hasRoutes = true
}

// knownValue returns the value with that id, or NoValue.
func (r *jsonReader) knownValue(raw jsontext.Value) Value {
	id, isInt := parseInt(raw)
	if !isInt {
		return NoValue
	}
	return r.values[id]
}

// withRoutes makes the routes in a function's hints name just its checked instructions.
func (f *Function) withRoutes(hints members) members {
	routes := map[string][]jsontext.Value{}
	for _, block := range f.Blocks {
		for index, in := range block.Instrs {
			key := in.routesKey()
			if key != "" {
				routes[key] = append(routes[key], f.route(block, index))
			}
		}
	}
	if len(routes) == 0 && !f.hasRoutes {
		return hints
	}
	var s splitter
	metadata := s.object(hints.get("metadata"), nil)
	for _, key := range []string{arithmeticRoutes, shiftRoutes, compareRoutes} {
		metadata = metadata.withList(key, routes[key])
	}
	return append(hints.withList("metadata", nil), member{"metadata", objectOf(metadata)})
}

// routesKey names the list that has the instruction's route. It is empty if it needs none.
func (in *Instr) routesKey() string {
	switch {
	case in.Op == OpCheckedCompare:
		return compareRoutes
	case in.Op != OpChecked:
		return ""
	case in.Operator == Shr:
		return shiftRoutes
	}
	return arithmeticRoutes
}

func (f *Function) route(block *Block, index int) jsontext.Value {
	in := block.Instrs[index]
	return objectOf(members{
		{"block", jsonInt(f.BlockID(block.Label))},
		{"declared_type", jsonString(in.Name)},
		{"dst", jsonInt(f.ValueID(in.Dst))},
		{"instruction_index", jsonInt(int64(index))},
		{"lhs", jsonInt(f.ValueID(in.Args[0]))},
		{"operation", jsonString(in.Operator.String())},
		{"rhs", jsonInt(f.ValueID(in.Args[1]))},
	})
}
