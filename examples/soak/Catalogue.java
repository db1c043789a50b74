import jakarta.servlet.http.*;
import java.io.IOException;
import java.util.stream.*;

/** The web application that Shop deploys again and again. Each deployment has its own count of visits. */
public class Catalogue extends HttpServlet {
    static int visits;

    @Override protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        visits++;
        int items = Integer.parseInt(request.getParameter("items"));
        long prices = LongStream.rangeClosed(1, items).map(item -> 3 * item).sum();
        response.getWriter().print("visit " + visits + ", " + prices);
    }
}
