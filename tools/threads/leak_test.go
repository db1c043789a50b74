package threads

import (
	"fmt"
	"testing"

	pb "govm/proto/govmv1"
)

func TestThreadLeaks(t *testing.T) {
	const pool = "java.util.concurrent.ThreadPoolExecutor"
	for name, c := range map[string]struct {
		class, method string
		// queues is how many objects the threads wait on.
		queues   int
		counts   []int
		replaced bool
		want     string
	}{
		"executors": {pool, "getTask", 999, []int{600}, false,
			`Thread leak: 600 threads named like "job-N-thread-1" are idle in 600 separate executors or timers`},
		"one large pool":  {pool, "getTask", 1, []int{600}, false, ""},
		"a pool fills":    {pool, "getTask", 1, []int{50, 100, 150}, false, ""},
		"striped":         {pool, "getTask", 999, []int{64, 64, 64}, false, ""},
		"load rises":      {"Job", "run", 1, []int{20, 40, 60}, true, ""},
		"load levels off": {"Job", "run", 1, []int{20, 60, 61}, false, ""},
		"never end": {"Job", "run", 1, []int{20, 40, 60}, false,
			`Thread leak: 60 threads named like "job-N-thread-1" stay in Job.run`},
	} {
		var dumps []*pb.ThreadDump
		for look, count := range c.counts {
			dump := &pb.ThreadDump{}
			for i := range count {
				lock := &pb.Lock{Kind: pb.Lock_PARKING, Object: &pb.Object{Address: uint64(1 + i%c.queues)}}
				thread := &pb.Thread{
					Name: fmt.Sprintf("job-%d-thread-1", i), Id: int64(i), State: pb.Thread_PARKED,
					Frames: []*pb.Frame{{ClassName: c.class, Method: c.method, Locks: []*pb.Lock{lock}}},
				}
				if c.replaced {
					thread.Id += int64(1000 * look)
				}
				dump.Threads = append(dump.Threads, thread)
			}
			dumps = append(dumps, dump)
		}
		got := ""
		for _, f := range leakFindings(dumps...) {
			got += f.Title
		}
		if got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
