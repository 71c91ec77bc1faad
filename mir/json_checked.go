package mir

import "github.com/go-json-experiment/json/jsontext"

// JSON has no checked instruction. It is a binop, which a route in the function's metadata names.
const (
	arithmeticRoutes = "exact_numeric_binary_op_routes"
	shiftRoutes      = "exact_numeric_shift_routes"
)

// applyRoutes turns each binop that a route describes in full into an OpChecked.
func (r *jsonReader) applyRoutes(metadata members) {
	routes := r.array(metadata.get(arithmeticRoutes), nil)
	routes = r.array(metadata.get(shiftRoutes), routes)
	if len(routes) == 0 {
		return
	}
	binops := map[Value]*Instr{}
	for _, in := range r.f.Instrs() {
		if in.Op == OpBinop && in.Operator.canBeChecked() {
			binops[in.Dst] = in
		}
	}
	for _, raw := range routes {
		route := r.object(raw, nil)
		in := binops[r.knownValue(route.get("dst"))]
		if in == nil || in.Operator.String() != r.text(route.get("operation")) {
			continue
		}
		typeName := r.text(route.get("declared_type"))
		_, exact := IntTypeNamed(typeName)
		sameOperands := in.Args[0] == r.knownValue(route.get("lhs")) && in.Args[1] == r.knownValue(route.get("rhs"))
		if exact && sameOperands {
			in.Op, in.Name = OpChecked, typeName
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
			if in.Op != OpChecked {
				continue
			}
			key := arithmeticRoutes
			if in.Operator == Shr {
				key = shiftRoutes
			}
			routes[key] = append(routes[key], f.route(block, index))
		}
	}
	if len(routes) == 0 && !f.hasRoutes {
		return hints
	}
	var s splitter
	metadata := s.object(hints.get("metadata"), nil)
	metadata = metadata.withList(arithmeticRoutes, routes[arithmeticRoutes]).withList(shiftRoutes, routes[shiftRoutes])
	return append(hints.withList("metadata", nil), member{"metadata", objectOf(metadata)})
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
