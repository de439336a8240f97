package dev.cipolla.jmeter.workload;

import java.util.Arrays;
import java.util.List;

/** The made-up words and small tables of the generated HR data. */
final class HrNames {
  record Job(String id, String title, int lowestSalary, int highestSalary) {}

  record Place(String city, String province, String country, String countryName, int region) {}

  static final List<String> REGIONS = List.of("Europe", "Americas", "Asia", "Oceania", "Africa");

  static final List<Place> PLACES =
      List.of(
          new Place("Bologna", "Emilia-Romagna", "IT", "Italy", 0),
          new Place("Tropea", "Calabria", "IT", "Italy", 0),
          new Place("Zürich", "Zürich", "CH", "Switzerland", 0),
          new Place("Leeds", "West Yorkshire", "GB", "United Kingdom", 0),
          new Place("Seattle", "Washington", "US", "United States", 1),
          new Place("Austin", "Texas", "US", "United States", 1),
          new Place("Montréal", "Québec", "CA", "Canada", 1),
          new Place("São Paulo", "São Paulo", "BR", "Brazil", 1),
          new Place("Osaka", "Osaka", "JP", "Japan", 2),
          new Place("Pune", "Maharashtra", "IN", "India", 2),
          new Place("Perth", "Western Australia", "AU", "Australia", 3),
          new Place("Nairobi", "Nairobi", "KE", "Kenya", 4));

  static final List<String> DEPARTMENTS =
      List.of(
          ("Sales,Shipping,Finance,Purchasing,Marketing,Engineering,Research,Support,Legal,Payroll,"
                  + "Recruiting,Training,Facilities,Security,Treasury,Audit,Tax,Logistics,Quality,Design,"
                  + "Manufacturing,Maintenance,Planning,Communications,Compliance,Operations,Export")
              .split(","));

  /** The first job is the managers'. */
  static final List<Job> JOBS =
      List.of(
          new Job("MANAGER", "Team Manager", 9000, 18000),
          new Job("SA_REP", "Sales Representative", 5000, 12000),
          new Job("SA_ASSIST", "Sales Assistant", 2500, 5500),
          new Job("ACCOUNTANT", "Accountant", 4500, 9500),
          new Job("AUDITOR", "Auditor", 5000, 10500),
          new Job("ANALYST", "Business Analyst", 5500, 11000),
          new Job("BUYER", "Buyer", 3500, 8000),
          new Job("CLERK", "Office Clerk", 2200, 4800),
          new Job("COUNSEL", "Legal Counsel", 8000, 17000),
          new Job("DESIGNER", "Designer", 4000, 9000),
          new Job("DRIVER", "Driver", 2400, 5000),
          new Job("ENGINEER", "Engineer", 6000, 14000),
          new Job("OPERATOR", "Machine Operator", 2600, 5600),
          new Job("PLANNER", "Planner", 4000, 8500),
          new Job("PROGRAMMER", "Programmer", 5000, 13000),
          new Job("RECRUITER", "Recruiter", 3800, 8200),
          new Job("SCIENTIST", "Scientist", 6500, 15000),
          new Job("TECHNICIAN", "Technician", 3200, 7000),
          new Job("TRAINER", "Trainer", 3500, 7500));

  static final List<String> FIRST_NAMES =
      joined(
          "Al Bel Cor Dar El Fen Gal Hal Is Jor Kel Lor Mar Nor Or Pel Ren Sel Tam Zé",
          "a an en ia ik in o ra ric us");

  static final List<String> LAST_NAMES =
      joined(
          "Ash Bram Cald Dun Ever Fair Glen Hart Iron Kings Lang Mül North Oak Pem Quill Raven Stan Thorn Wick",
          "berg by croft dale field ford ham hill land ley more son stein ton wood");

  private HrNames() {}

  private static List<String> joined(String beginnings, String endings) {
    return Arrays.stream(beginnings.split(" "))
        .flatMap(beginning -> Arrays.stream(endings.split(" ")).map(ending -> beginning + ending))
        .toList();
  }
}
