package leaks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"govm/internal/must"
)

// These tests of packages browse, query and dumps are here to share the binaries.

func TestLookingInside(t *testing.T) {
	onBoth(t, func(t *testing.T, vm string) {
		pid, _ := start(t, vm, "Shop")
		matches(t, gojmap(t, pid, "-object", "Shop.ANN.name"), `^"ann"$`)
		dump := dumpOf(t, pid, "")
		for question, answer := range map[string]string{
			"-object|Shop.CARTS":            `-1" = Shop\$Cart\{count=1, items=ArrayList\(1\) \["item-0"\],`,
			"-object|Shop.BALLAST|-limit|1": `^  \[0\] = 0\n\z`,
			"-referrers|Shop.BOB":           `static BOB of class Shop.*\n(  \.user of Shop\$Cart.*\n){3}\z`,
			"-paths|Shop.BOB|-format|csv":   `^4,\.user,Shop\$User,`,
			"-threads":                      `at Shop.main.*\n(        .*\n)* +ArrayDeque\(2\) \[7, 8\]`,
			"-histo:live":                   `: +12 +480  Shop\$Cart$`,

			"-query|Cart|-group|user.name|-sum|price|-format|csv":  `^ann,8,320,14\n"'=bob\n<b>",3,120,13.5$`,
			"-query|Cart|-sum|count * 2|-format|json":              `"instances":12,"shallow_bytes":480,"sum":132`,
			`-query|Cart|-where|user.name > "a"|-group|state`:      `6 +240 B +-  OPEN\n +2 +80 B +-  PAID`,
			`-query|Cart|-where|"item-1" in items|-sum|len(items)`: `^ +4 +160 B +8 `,
			`-query|Cart|-where|user == null|-select|items[-1]`:    `  item-1\n\z`,
			`-query|TreeMap|-select|this["cart-3"].price`:          `  1.5$`,
		} {
			matches(t, gojmap(t, append(strings.Split(question, "|"), dump)...), answer)
		}
		for question, complaint := range map[string]string{
			"-object|0x8":                "no object at 0x8",
			"-object|Shop.CART":          "class Shop has no field CART",
			"-query|Nothing":             "no class Nothing",
			"-query|Cart|-where|prize":   `no field prize: it has \[count items price state user\]`,
			"-query|Cart|-where|price":   "not true or false",
			"-query|Cart|-where|count <": "unexpected token",
			"-query|Cart|-sum|state":     "not a number",
			"-threads|-where|true":       "-where needs -query",
		} {
			_, stderr := run(t, 1, command(append(strings.Split(question, "|"), dump)...))
			matches(t, stderr, complaint)
		}
	})
}

func TestAnIndexChangesNoAnswer(t *testing.T) {
	t.Parallel()
	pid, _ := start(t, java, "Shop")
	dump, cache := dumpOf(t, pid, ""), t.TempDir()
	ask := func(question ...string) string {
		cmd := command(append(question, dump)...)
		cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+cache)
		answer, _ := run(t, 0, cmd)
		return answer
	}
	first := ask("-analyze")
	indexes := must.Get(filepath.Glob(cache + "/govm/heaps/*"))
	if len(indexes) != 1 {
		t.Fatalf("the indexes are %q", indexes)
	}
	made := must.Get(os.Stat(indexes[0]))
	if again := ask("-analyze"); again != first || !os.SameFile(made, must.Get(os.Stat(indexes[0]))) {
		t.Errorf("the index was made again, or changed the report to:\n%s", again)
	}
	index := must.Get(os.ReadFile(indexes[0]))
	clear(index[len(index)/2:][:4096])
	for _, damaged := range [][]byte{index, index[:100], nil} {
		must.Succeed(os.WriteFile(indexes[0], damaged, 0o600))
		if again := ask("-analyze"); again != first {
			t.Errorf("a damaged index of %d bytes changed the report to:\n%s", len(damaged), again)
		}
	}
}
