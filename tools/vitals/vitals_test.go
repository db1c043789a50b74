package vitals

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	pb "govm/proto/govmv1"
)

// sample reads name=value pairs, separated by "|".
func sample(text string) *pb.Counters {
	counters := &pb.Counters{}
	for pair := range strings.SplitSeq(text, "|") {
		name, value, _ := strings.Cut(strings.Replace(pair, "gen", "sun.gc.generation.", 1), "=")
		counter := &pb.Counter{Name: name, Value: &pb.Counter_Text{Text: value}}
		if number, err := strconv.ParseInt(value, 10, 64); err == nil {
			counter.Value = &pb.Counter_Number{Number: number}
		}
		counters.Counters = append(counters.Counters, counter)
	}
	return counters
}

// The counters are those of HotSpot 17 and 25 with -Xmx64m.
func TestEveryCollectorsHeapAddsUp(t *testing.T) {
	const old = "|gen1.maxCapacity=67108864|gen1.space.0.maxCapacity=67108864"
	for want, counters := range map[string]string{
		"Parallel [eden survivor0 survivor1 old]": "sun.gc.policy.name=ParScav:MSC|gen0.maxCapacity=22020096|" +
			"gen0.space.0.maxCapacity=20971520|" +
			"gen0.space.1.maxCapacity=7340032|gen0.space.2.maxCapacity=7340032|" +
			"gen1.maxCapacity=45088768|gen1.space.0.maxCapacity=45088768",
		"G1 [eden survivor1 old]": "sun.gc.policy.name=GarbageFirst|gen0.maxCapacity=67108888|" +
			"gen0.space.0.maxCapacity=67108872|" +
			"gen0.space.1.maxCapacity=8|gen0.space.2.maxCapacity=67108872|" +
			"gen1.maxCapacity=67108872|gen1.space.0.maxCapacity=67108872",
		"Z [heap]": "sun.gc.collector.2.invocations=0|sun.gc.collector.2.name=Z concurrent cycle pauses" + old,
		"Z [young old]": "sun.gc.collector.0.invocations=0|" +
			"sun.gc.collector.0.name=ZGC minor collection pauses|" +
			"gen0.maxCapacity=67108864|gen0.space.0.maxCapacity=67108864" + old,
		"Shenandoah [heap]": "sun.gc.collector.1.invocations=0|" +
			"sun.gc.collector.1.name=Shenandoah full|gen0.maxCapacity=0" + old,
	} {
		v := Of(sample(counters))
		var names []string
		for _, s := range v.Spaces {
			names = append(names, s.Name)
		}
		if got := fmt.Sprint(v.Family(), " ", names); got != want || v.Heap.Max != 64<<20 {
			t.Errorf("%s with %d bytes, want %s", got, v.Heap.Max, want)
		}
	}
}

func TestShenandoahsPhasesAreNoPauses(t *testing.T) {
	v := Of(sample("sun.gc.collector.1.invocations=76|sun.gc.collector.1.name=Shenandoah full"))
	if v.Family() != "Shenandoah" || len(v.Collectors) != 0 {
		t.Errorf("%s: %+v", v.Family(), v.Collectors)
	}
}

func TestMainHasNoArguments(t *testing.T) {
	for counters, want := range map[string]string{
		"sun.rt.javaCommand=a.Main --key /x/y|java.property.java.class.path=.": "a.Main",
		"sun.rt.javaCommand=app/a.Main secret|java.property.java.class.path=":  "a.Main",
		"sun.rt.javaCommand=/my apps/the shop.jar a.jar|" +
			"java.property.java.class.path=/my apps/the shop.jar": "the shop.jar",
	} {
		if got := Of(sample(counters)).Main; got != want {
			t.Errorf("%s gives %q, want %q", counters, got, want)
		}
	}
}
