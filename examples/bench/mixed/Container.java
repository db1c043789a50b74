// What frameworks do: reflection, proxies, method and variable handles, thread locals and concurrent maps.
// args: 2500
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.*;

public class Container {
    public interface Service { long serve(long request); }

    public static class Counter implements Service {
        public volatile long total;
        public long serve(long request) { return request * 31 + 1; }
    }

    static final ThreadLocal<Deque<String>> CONTEXT = ThreadLocal.withInitial(ArrayDeque::new);
    static final MethodHandle SERVE;
    static final VarHandle TOTAL;

    static {
        try {
            SERVE = MethodHandles.lookup().findVirtual(Service.class, "serve", MethodType.methodType(long.class, long.class));
            TOTAL = MethodHandles.lookup().findVarHandle(Counter.class, "total", long.class);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Throwable {
        Constructor<Counter> make = Counter.class.getConstructor();
        Field total = Counter.class.getField("total");
        ConcurrentMap<Class<?>, Object> beans = new ConcurrentHashMap<>();
        Counter counter = make.newInstance();
        beans.put(Service.class, Proxy.newProxyInstance(Container.class.getClassLoader(), new Class<?>[] {Service.class}, (proxy, method, arguments) -> {
            CONTEXT.get().push(method.getName());
            try {
                return method.invoke(counter, arguments);
            } finally {
                CONTEXT.get().pop();
            }
        }));
        long sum = 0;
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            for (int i = 0; i < 1000; i++) {
                Class<?> wanted = i < 0 ? Object.class : Service.class;
                Service service = (Service) wanted.cast(beans.get(wanted));
                sum = (long) SERVE.invokeExact(service, sum) + (long) TOTAL.getAndAdd(counter, 1L) + total.getLong(make.newInstance());
                Object[] parts = {service, counter};
                sum += Arrays.copyOf(parts.clone(), 3).length + (counter.getClass().isInstance(parts[i & 1]) ? 1 : 0);
            }
        }
        System.out.println("checksum " + sum);
    }
}
