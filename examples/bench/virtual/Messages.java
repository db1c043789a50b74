// release: 21
// args: 3000000
// Passes messages round a ring of virtual threads, each of which waits on a queue of its own.

import java.util.*;
import java.util.concurrent.*;

public class Messages {
    public static void main(String[] args) throws InterruptedException {
        int threads = 1000, tokens = 10, hops = Integer.parseInt(args[0]) / tokens;
        List<BlockingQueue<Integer>> queues = new ArrayList<>();
        for (int i = 0; i < threads; i++) queues.add(new ArrayBlockingQueue<>(tokens));
        CountDownLatch spent = new CountDownLatch(tokens);
        for (int i = 0; i < threads; i++) {
            BlockingQueue<Integer> in = queues.get(i), out = queues.get((i + 1) % threads);
            Thread.startVirtualThread(() -> {
                try {
                    while (true) {
                        int left = in.take();
                        if (left == 0) spent.countDown(); else out.put(left - 1);
                    }
                } catch (InterruptedException e) { throw new AssertionError(e); }
            });
        }
        for (int i = 0; i < tokens; i++) queues.get(i * threads / tokens).put(hops);
        spent.await();
        System.out.println(tokens * hops);
    }
}
