package hako_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/hako"
)

// grammar makes random source. In a rule, E is an expression, S a statement and B a block. The first rule of each ends the recursion.
var grammar = map[string][]string{
	"E": {
		"x", "y", "N", "(check)", "with", "1", "2u8", "0.5", `"a\n\\u"`, "null", "( E )", "( E )", "- E", "! E", "E + E", "E - E", "E * E", "E << E", "E < E",
		"E == E", "E & E", "E && E", "E || E", "E ?? E", "E ? E : E", "E .f", "E ?.m( E )", "E [ E ]", "[ E , E ]", `%{ "k" => E }`, "(x = E )",
		"( B )", "match ( E ) { 1 | 2 if E => E , _ => B }", "match ( E ) { Some(y) => E , None => E }", "Option::Some( E )", "none", `check "c" { E }`,
	},
	"S": {
		"x = 1", "E ;", "local y = E ;", "x += E ;", "x.f = E ;", "print( E )", "B", "if ( E ) B", "if ( E ) B else if ( E ) B else B", "return E ;", "return;",
		"loop( E ) { S if ( E ) { break } S if ( E ) { continue } S }", "loop i in ( E )..( E ) B", "fini B", "B cleanup B", "guard E else B",
	},
	"B": {"{ }", "{ S ; }", "{ S ; S ; }", "{ S ; S ; S ; }"},
}

func expand(random *rand.Rand, symbol string, depth int) string {
	rules := grammar[symbol]
	if rules == nil {
		return symbol
	}
	if depth == 0 {
		return rules[0]
	}
	words := strings.Fields(rules[random.IntN(len(rules))])
	for i, word := range words {
		words[i] = expand(random, word, depth-1)
	}
	return strings.Join(words, " ")
}

func TestPrintedProgramsParseToTheSame(t *testing.T) {
	const programs = 2000
	random, parsed := rand.New(rand.NewPCG(1, 2)), 0
	for range programs {
		source := "local x, y, N, check, with; " + expand(random, "B", 7)
		file, err := hako.Parse("x.hako", []byte(source))
		if err != nil {
			continue
		}
		parsed++
		err = roundTrip(file)
		if err != nil {
			t.Fatalf("%s\n%v", source, err)
		}
	}
	if parsed < programs*3/4 {
		t.Errorf("only %d of %d programs parsed", parsed, programs)
	}
}
