import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.stream.*;

/** Lambdas, concatenation, records, enums, collections, streams and threads, as short programs use them. */
public class Language {
    enum Kind { TOOL, PART }

    record Item(String name, Kind kind, int count, double price) {}

    public static void main(String[] args) throws Exception {
        List<Item> items = new ArrayList<>(List.of(new Item("saw", Kind.TOOL, 2, 9.5), new Item("nail", Kind.valueOf("PART"), 90, 0.1)));
        items.add(new Item("bolt", Kind.PART, 40, 0.25));
        language(items, args.length);
        collections(items);
        streams(items);
        Thread thread = new Thread(() -> System.out.println(Thread.currentThread().getName()));
        thread.start();
        thread.join();
        System.exit(0);
    }

    static void language(List<Item> items, int number) {
        Item first = items.get(0);
        long wide = number;
        System.out.println(first + " " + first.hashCode() + first.equals(items.get(1)) + ' ' + wide + first.price() + number);
        Supplier<List<String>> fresh = ArrayList::new;
        IntBinaryOperator add = (a, b) -> a + b + number;
        Function<String, Integer> parse = Integer::parseInt;
        System.out.println("sum " + add.applyAsInt(parse.andThen(n -> n + 1).apply("41"), fresh.get().size()));
        switch (first.kind()) {
            case TOOL -> System.out.println(number);
            case PART -> System.out.println(wide);
        }
        try {
            Long.parseLong(first.name());
        } catch (NumberFormatException e) {
            System.out.println(e.getMessage());
        }
        System.out.println(System.getenv("HOME") == null || System.getProperty("user.dir") == null);
    }

    static void collections(List<Item> items) {
        items.sort(Comparator.comparing(Item::kind).thenComparingInt(Item::count).thenComparing(Item::name));
        items.sort(Comparator.comparingDouble(Item::price).reversed());
        for (Map<String, Integer> map : List.<Map<String, Integer>>of(new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(), new ConcurrentHashMap<>())) {
            items.forEach(item -> map.merge(item.name(), item.count(), Integer::sum));
            map.computeIfAbsent("glue", String::length);
            map.forEach((name, count) -> Objects.hash(name, count));
            System.out.println(map + " " + new TreeMap<>(map).keySet() + new HashSet<>(map.values()) + map.getOrDefault("oil", 0));
        }
        List<String> names = new LinkedList<>(Arrays.asList("b", "c", "a"));
        Collections.sort(names);
        names.removeIf(String::isEmpty);
        int[] numbers = {3, 1, 2};
        Arrays.sort(numbers);
        System.out.println(new ArrayDeque<>(names).poll() + new PriorityQueue<>(names).poll() + new TreeSet<>(names) + Arrays.toString(numbers));
        System.out.println(Map.of(1, 2, 3, 4) + " " + Set.of(1, 2, 3) + Optional.of(names).map(List::size).orElse(0));
    }

    static void streams(List<Item> items) {
        System.out.println(items.stream().filter(item -> item.count() > 2).map(Item::name).sorted().collect(Collectors.toList()));
        System.out.println(items.stream().map(Item::name).distinct().skip(1).limit(2).collect(Collectors.joining(", ")));
        System.out.println(items.stream().collect(Collectors.groupingBy(Item::kind, Collectors.counting())));
        System.out.println(items.stream().collect(Collectors.toMap(Item::name, Function.identity())).entrySet().stream()
            .sorted(Map.Entry.comparingByKey()).map(Map.Entry::getValue).sorted(Comparator.comparingLong(Item::count)).limit(9).toList());
        System.out.println(items.stream().flatMap(item -> Stream.of(item.kind(), item.name())).collect(Collectors.toSet()));
        System.out.println(items.stream().mapToInt(Item::count).sum() + items.stream().filter(Objects::nonNull).count());
        System.out.println(items.stream().anyMatch(item -> item.price() > 1) + " " + items.stream().findFirst().isPresent());
        System.out.println(IntStream.range(0, 5).map(n -> n * n).boxed().reduce(0, Integer::sum));
        Arrays.stream(new String[] {"x", "y"}).map(String::toUpperCase).forEach(System.out::println);
    }
}
