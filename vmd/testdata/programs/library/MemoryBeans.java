// flags: -Xmx128m -XX:MaxMetaspaceSize=200m -XX:+UseSerialGC

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.Predicate;
import javax.management.*;
import javax.management.openmbean.CompositeData;

/** Pools, collectors, thresholds and notifications. Only the lines that start with "names" tell the collectors apart. */
public class MemoryBeans extends Steps {
    static final int MB = 1 << 20;
    static final BlockingQueue<Notification> HEARD = new LinkedBlockingQueue<>();
    static volatile Object kept, garbage;

    static Notification await(Predicate<Notification> wanted) throws Exception {
        while (true) {
            Notification next = Objects.requireNonNull(HEARD.poll(20, TimeUnit.SECONDS), "no notification");
            if (wanted.test(next)) return next;
        }
    }

    static GarbageCollectionNotificationInfo awaitCollection(Predicate<GarbageCollectionNotificationInfo> wanted) throws Exception {
        return collection(await(n -> n.getType().endsWith("gc.notification") && wanted.test(collection(n))));
    }

    static GarbageCollectionNotificationInfo collection(Notification n) { return GarbageCollectionNotificationInfo.from((CompositeData) n.getUserData()); }

    static boolean awaitExcess(String type, MemoryPoolMXBean pool, long least) throws Exception {
        var info = MemoryNotificationInfo.from((CompositeData) await(n -> n.getType().equals(type)).getUserData());
        return info.getPoolName().equals(pool.getName()) && info.getUsage().getUsed() >= least && info.getCount() == 1;
    }

    static Set<String> sorted(String[] names) { return new TreeSet<>(List.of(names)); }

    public static void main(String[] args) throws Exception {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        var pools = ManagementFactory.getMemoryPoolMXBeans().stream().filter(p -> !p.getName().startsWith("Code")).sorted(Comparator.comparing(MemoryPoolMXBean::getName)).toList();
        var collectors = ManagementFactory.getGarbageCollectorMXBeans().stream().sorted(Comparator.comparing(MemoryManagerMXBean::getName)).toList();
        for (var p : pools) {
            show("names", () -> List.of(p.getName(), p.getType(), sorted(p.getMemoryManagerNames()), p.isUsageThresholdSupported(),
                p.isCollectionUsageThresholdSupported(), p.getCollectionUsage() == null, p.getUsage().getMax() == -1));
        }
        for (var c : collectors) show("names", () -> c.getName() + " " + sorted(c.getMemoryPoolNames()));
        var old = pools.stream().filter(p -> p.getType() == MemoryType.HEAP && p.isUsageThresholdSupported()).findAny().get();
        var metaspace = pools.stream().filter(p -> p.getName().equals("Metaspace")).findAny().get();
        show("limits", () -> List.of(memory.getHeapMemoryUsage().getMax() == Runtime.getRuntime().maxMemory(), metaspace.getUsage().getMax() / MB));
        show("non-heap", () -> metaspace.getUsage().getUsed() > 0 && metaspace.getUsage().getUsed() <= memory.getNonHeapMemoryUsage().getUsed());

        NotificationListener listener = (n, handback) -> HEARD.add(n);
        for (var c : collectors) ((NotificationEmitter) c).addNotificationListener(listener, null, null);
        System.gc();
        var full = awaitCollection(c -> c.getGcCause().equals("System.gc()") && c.getGcAction().matches(".*(major GC|cycle)"));
        show("names", () -> full.getGcName() + " " + full.getGcAction());
        GcInfo info = full.getGcInfo();
        var bean = (com.sun.management.GarbageCollectorMXBean) collectors.stream().filter(c -> c.getName().equals(full.getGcName())).findAny().get();
        show("full collection", () -> List.of(info.getId() >= 1, info.getId() <= bean.getCollectionCount(), bean.getLastGcInfo().getId() >= info.getId(),
            info.getStartTime() > 0, info.getDuration() >= 0, info.getEndTime() <= ManagementFactory.getRuntimeMXBean().getUptime(),
            info.getMemoryUsageAfterGc().get(old.getName()).getUsed() > 0, (int) info.get("GcThreadCount") >= 1, bean.getCollectionTime() >= 0));
        for (int i = 0; i < 900; i++) garbage = new byte[MB / 5];
        var minor = awaitCollection(c -> !c.getGcCause().equals("System.gc()") && c.getGcAction().matches(".*(minor GC|pause)"));
        // Z's heuristics choose the kind of cycle, by time too.
        show("names", () -> minor.getGcName().replaceAll("M..or ", "") + " " + minor.getGcAction());
        GcInfo pause = minor.getGcInfo();
        show("names with usage", () -> List.of(pause.getMemoryUsageBeforeGc(), pause.getMemoryUsageAfterGc()).stream()
            .map(usages -> usages.values().stream().anyMatch(u -> u.getCommitted() > 0)).toList());
        for (var c : collectors) ((NotificationEmitter) c).removeNotificationListener(listener);

        ((NotificationEmitter) memory).addNotificationListener(listener, null, null);
        System.gc();
        old.setUsageThreshold(40 * MB);
        show("below", () -> List.of(old.isUsageThresholdExceeded(), old.getUsageThresholdCount()));
        kept = new byte[48 * MB];
        System.gc();
        show("usage threshold", () -> awaitExcess(MemoryNotificationInfo.MEMORY_THRESHOLD_EXCEEDED, old, 40 * MB));
        old.setCollectionUsageThreshold(40 * MB);
        System.gc();
        show("collection threshold", () -> awaitExcess(MemoryNotificationInfo.MEMORY_COLLECTION_THRESHOLD_EXCEEDED, old, 48 * MB));
        show("above", () -> List.of(old.isUsageThresholdExceeded(), old.getUsageThresholdCount(), memory.getHeapMemoryUsage().getUsed() >= 48 * MB));
        kept = null;
        System.gc();
        while (old.isUsageThresholdExceeded() || old.isCollectionUsageThresholdExceeded()) System.gc();
        show("freed", () -> List.of(old.getCollectionUsage().getUsed() < 40 * MB, old.getPeakUsage().getUsed() >= 48 * MB));
        old.resetPeakUsage();
        show("peak reset", () -> old.getPeakUsage().getUsed() < 40 * MB);
        show("too high", () -> { try { old.setUsageThreshold(1L << 40); return null; } catch (IllegalArgumentException e) { return "refused"; } });
    }
}
