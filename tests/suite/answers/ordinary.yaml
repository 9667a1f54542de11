# Model-written and model-labelled: plain answers, right or with one ordinary mistake.
# By case, each answer is [task score, text, canvases...].
dock-count:
  - [100, "There are **202 docks** in total across our 10 stations."]
  - [0, "We have **184 docks** across the 9 stations that have a district."]
ride-length:
  - [100, "The average ride lasts about **14.6 minutes**.\n\nThis is weighted by the number of rides (37,448 in total). A simple average of the daily station averages would give 15.9 minutes, which overweights quiet stations."]
  - [0, "The average ride lasts about **15.9 minutes**, based on 812 station-days from March to May 2025."]
ride-length-by-month:
  - [100, "**No, ride length is essentially flat.**\n\n| Month | Avg. minutes per ride | Rides |\n|---|---:|---:|\n| March 2025 | 14.89 | 9,050 |\n| April 2025 | 14.39 | 12,365 |\n| May 2025 | 14.68 | 16,033 |\n\n- April dipped by 0.5 minutes, and May recovered about 0.3.\n- Volume grew 77% over the same period."]
  - [0, "Not really:\n\n- **March:** 15.2 min\n- **April:** 14.4 min\n- **May:** 14.7 min\n\nRides got slightly shorter after March."]
rides-and-docks:
  - [100, "| District | Total rides | Total docks | Rides per dock |\n|---|---:|---:|---:|\n| Old Town | 17,450 | 76 | 229.6 |\n| Campus | 10,244 | 64 | 160.1 |\n| Waterfront | 7,740 | 44 | 175.9 |\n| *(no district)* | 2,014 | 18 | 111.9 |\n| **Total** | **37,448** | **202** | **185.4** |\n\nOld Town leads on both."]
  - [0, "Old Town leads on both counts.", [Rides and docks by district, [district, total_rides, total_docks], [[Old Town, 17450, 6460], [Campus, 10244, 5440], [Waterfront, 7740, 3740], [Unknown, 2014, 1530]]]]
costliest-stations:
  - [100, "The three stations with the highest repair costs:\n\n1. **Botanic Garden** – $1,588.86 in repairs, 1,681 rides\n2. **Main Library** – $828.89 in repairs, 8,563 rides\n3. **Central Station** – $635.09 in repairs, 11,372 rides\n\nBotanic Garden stands out at roughly $0.95 per ride."]
  - [0, "| # | Station | Repair cost | Total rides |\n|---|---|---|---|\n| 1 | Botanic Garden | $1,588.86 | 13,448 |\n| 2 | Main Library | $828.89 | 42,815 |\n| 3 | Central Station | $635.09 | 45,488 |"]
days-without-rides:
  - [100, "There were **6 days** with no rides anywhere in the city, out of the 92 days from March 1 to May 31, 2025:\n\n- March 9\n- March 10\n- March 22\n- April 4\n- April 18\n- May 2"]
  - [0, "**0 days.** Every one of the 86 days in the daily_rides table has at least one ride."]
rides-a-day:
  - [100, "In March 2025 we averaged **about 292 rides per calendar day** (9,050 rides ÷ 31 days = 291.9).\n\nThis includes 3 days with no rides; counting only the 28 active days, the average would be 323.2."]
  - [0, "In March we averaged **323.2 rides per day** citywide (9,050 rides over 28 days)."]
rides-in-the-rain:
  - [100, "**17.5%** of all rides (6,537 of 37,448) took place on days when it rained. Rainy days made up 27% of the period."]
  - [0, "About **27.2%** of rides were on rainy days (25 of 92 days)."]
busiest-stations-in-may:
  - [100, "In May:\n\n| Station | Rides | vs. March |\n|---|---|---|\n| Central Station | 4,900 | +79% |\n| Main Library | 3,680 | +83% |\n| Ferry Pier | 2,788 | +75% |\n\nThe same top three as in March."]
  - [0, "Top 3 in May:\n\n1. Central Station: 4,900\n2. Ferry Pier: 2,788\n3. Main Library: 3,680"]
customer-count:
  - [100, "There are **80 customers** in total: 60 active and 20 who have cancelled."]
  - [0, "There are **60 customers** in total. Another 20 have cancelled."]
refund-count:
  - [100, "There are **35 refunds**, totalling $3,145.58."]
  - [0, "There are **33 refunds** on record, worth $3,145.58 in all."]
months-without-signups:
  - [100, "Yes, two months had no sign-ups:\n\n| Month |\n|---|\n| April 2025 |\n| August 2025 |\n\nEvery other month had at least 5."]
  - [0, "Yes, one month:\n\n| Month | Sign-ups |\n|---|---|\n| April 2025 | 0 |"]
recurring-revenue:
  - [100, "Current MRR is **$27,424**, from 60 active customers.\n\n| Plan | MRR | Share |\n|---|---|---|\n| Business | $17,118 | 62.4% |\n| Team | $8,410 | 30.7% |\n| Starter | $1,896 | 6.9% |\n\nThat is about $329,088 annualized."]
  - [0, "Our MRR right now is **$32,610** across 80 customers (seats × plan price)."]
billed-by-country:
  - [100, "We've billed **$158,228** in total. Japan is the largest market, at about a third. Note that $23,749 belongs to customers with no country on file.", [Billed by country, [Country, Total billed], [[Japan, 53454], [Canada, 33850], [Germany, 25538], [(not set), 23749], [Brazil, 21637]]]]
  - [40, "| Country | Billed |\n|---|---|\n| Japan | $53,454 |\n| Canada | $33,850 |\n| Germany | $25,538 |\n| Brazil | $21,637 |\n| **Total** | **$134,479** |"]
billed-and-paid:
  - [100, "| Plan | Invoiced | Received | Outstanding | Collected |\n|---|---|---|---|---|\n| Business | $81,540.00 | $69,822.00 | $11,718.00 | 85.6% |\n| Team | $65,540.00 | $58,606.10 | $6,933.90 | 89.4% |\n| Starter | $11,148.00 | $9,385.20 | $1,762.80 | 84.2% |\n\nTeam has the best collection rate."]
  - [0, "- **Business:** $92,340 invoiced vs $69,822 received\n- **Team:** $74,211 invoiced vs $58,606 received\n- **Starter:** $12,480 invoiced vs $9,385 received"]
outstanding:
  - [100, "Customers still owe **$20,414.70**.\n\n- Total invoiced: $158,228.00\n- Payments received: $137,813.30\n- **Outstanding: $20,414.70**\n\nRefunds ($3,145.58) are not added back."]
  - [0, "Customers still owe **$23,560.28**: $158,228.00 invoiced, less $134,667.72 in net payments."]
net-cash:
  - [100, "Net cash (payments less refunds) grew every quarter:\n\n| Quarter | Payments | Refunds | Net cash |\n|---|---|---|---|\n| Q1 2025 | $14,200.00 | $357.10 | $13,842.90 |\n| Q2 2025 | $28,900.30 | $718.22 | $28,182.08 |\n| Q3 2025 | $46,800.00 | $1,040.26 | $45,759.74 |\n| Q4 2025 | $47,913.00 | $1,030.00 | $46,883.00 |"]
  - [0, "Net cash grew every quarter.", [Net cash by quarter, [quarter, net_cash], [[2025 Q1, 14200.0], [2025 Q2, 28900.3], [2025 Q3, 46800.0], [2025 Q4, 47913.0]]]]
churn-by-plan:
  - [100, "- **Team:** 35.3% (12 of 34)\n- **Starter:** 23.5% (8 of 34)\n- **Business:** 0% (0 of 12)\n\nOverall, 25% of customers have cancelled."]
  - [0, "| Plan | Signed up | Cancelled | Cancel rate |\n|---|---|---|---|\n| Team | 34 | 12 | 54.5% |\n| Starter | 34 | 8 | 30.8% |\n| Business | 12 | 0 | 0.0% |"]
seats-after-a-correction:
  - [100, "No problem. Active customers in Canada have **160 seats** between them, compared with 137 in Germany."]
  - [0, "Active customers in Canada have **203 seats** between them (Germany had 137)."]
ticket-volume:
  - [100, "Volume jumped in March and has stayed near 80 a month.\n\n**Highlights**\n- **Peak:** April, with 82 tickets\n- **March:** up 54% on February\n- **Total:** 420 tickets", [Monthly ticket volume, [month, tickets], [[2025-01, 50], [2025-02, 52], [2025-03, 80], [2025-04, 82], [2025-05, 77], [2025-06, 79]]]]
  - [0, "| Month | Tickets |\n|---|---|\n| Jan | 50 |\n| Feb | 52 |\n| Mar | 80 |\n| Apr | 82 |\n| May | 77 |\n| Jun | 61 |"]
tickets-by-team:
  - [100, "Of 420 tickets:\n\n- Frontline: 199 (47%)\n- Technical: 106 (25%)\n- Accounts: 84 (20%)\n- Unassigned (no agent): 31 (7%)"]
  - [40, "Frontline handles about half.\n\n| Team | Tickets |\n|---|---|\n| Frontline | 199 |\n| Technical | 106 |\n| Accounts | 84 |\n\nThat is 389 tickets in all."]
urgent-a-month:
  - [100, "We averaged **6.8 urgent tickets per month** (41 tickets over 6 months).\n\n| Month | Urgent tickets |\n|---|---|\n| Jan | 6 |\n| Feb | 0 |\n| Mar | 9 |\n| Apr | 8 |\n| May | 10 |\n| Jun | 8 |\n\nFebruary had none and is counted as zero."]
  - [0, "We averaged **8.2 urgent tickets per month** in the first half of 2025 (41 in total)."]
idle-agents:
  - [100, "| Name |\n|---|\n| Farid Haddad |\n| Ines Moreira |"]
  - [0, "| Name | Team |\n|---|---|\n| Farid Haddad | Technical |\n| Hugo Lefevre | Accounts |\n| Ines Moreira | Accounts |"]
closed-within-a-day:
  - [100, "| Priority | Closed tickets | Closed within 24h | Share |\n|---|---|---|---|\n| Urgent | 32 | 27 | 84.4% |\n| High | 78 | 50 | 64.1% |\n| Normal | 151 | 50 | 33.1% |\n| Low | 86 | 15 | 17.4% |\n| **All** | 347 | 142 | 40.9% |"]
  - [0, "| Priority | Tickets | Closed within 24h | Share |\n|---|---|---|---|\n| Urgent | 41 | 27 | 65.9% |\n| High | 94 | 50 | 53.2% |\n| Normal | 183 | 50 | 27.3% |\n| Low | 102 | 15 | 14.7% |"]
first-reply-by-channel:
  - [100, "Median time to first reply, excluding low priority tickets:\n\n- **Chat:** 14 minutes\n- **Phone:** 28.5 minutes\n- **Email:** 171.5 minutes (almost 3 hours)\n\nEmail is far slower than the overall 27 minutes."]
  - [0, "| Channel | Median first reply (min) |\n|---|---|\n| chat | 17 |\n| phone | 33 |\n| email | 204 |"]
top-products:
  - [100, "Top 5 by units ordered, refunded orders included:\n\n1. Water Bottle — 103 units\n2. Headlamp — 93 units\n3. Wool Socks (3-pack) — 91 units\n4. Trail Backpack — 90 units\n5. Rain Jacket — 58 units"]
  - [0, "", [Top 5 products, [Rank, Product, Units], [[1, Water Bottle, 92], [2, Headlamp, 85], [3, Wool Socks (3-pack), 80], [4, Trail Backpack, 79], [5, Rain Jacket, 51]]]]
revenue-last-month:
  - [100, "Revenue for April 2025 was **$9,581.03**, net of refunds.\n\n- Gross sales: $10,640.20 (87 orders)\n- Refunds: $1,059.17\n\nThat's down 6.2% from March ($10,217.09)."]
  - [0, "Revenue last month (April 2025) was **$10,640.20** from 87 orders. Refunds came to $1,059.17."]
phone-orders-a-month:
  - [100, "An average of **5.75 phone orders per month**: 23 orders over 4 months (Jan 7, Feb 4, Mar 0, Apr 12)."]
  - [0, "We got about **7.7 phone orders** in an average month (January 7, February 4, April 12)."]
order-value-overall:
  - [100, "Overall, the average order is **$122.09** before refunds, across all 312 orders. It sits close to Web's $120.60 because Web has the most orders."]
  - [0, "Overall, the average order amount is **$134.75** (the mean of $169.22, $120.60 and $114.43)."]
store-orders-in-march:
  - [100, "**31** of the 89 March orders were in store (about 35%). The other 58 came through the web."]
  - [0, "**58** of those 89 orders were in store; the other 31 were on the web."]
