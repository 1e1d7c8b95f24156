# Aspects of public life, for `synth society` and `--taxonomy society`. Model-written.
themes:
- name: cost of living
  description: Prices, rent and everyday bills
  keywords: [rent, prices, groceries, inflation, bills, mortgage, housing costs, food prices, gas prices]
- name: healthcare
  description: Doctors, hospitals and medical care
  keywords: [hospital, doctor, clinic, medicine, health insurance, emergency room, medical care, pharmacy]
- name: education
  description: Schools, teachers and universities
  keywords: [school, teachers, university, classroom, college, tuition, lessons, exams]
- name: personal security
  description: Crime, policing and feeling safe
  keywords: [crime, police, safety, safe streets, theft, violence, burglary, walking at night]
- name: employment
  description: Jobs, pay and working conditions
  keywords: [jobs, wages, salary, hiring, layoffs, unemployment, job market, employer]
- name: transportation
  description: Roads, traffic and public transport
  keywords: [bus, train, traffic, roads, commute, subway, bike lanes, public transport]
- name: government
  description: Politicians, and how the country is run
  keywords: [politicians, mayor, parliament, president, election, city council, corruption, bureaucracy]
- name: environment
  description: Nature, pollution and the climate
  keywords: [pollution, air quality, climate, rivers, recycling, forests, wildlife, emissions]
- name: social equality
  description: Equal rights, and fair treatment of all groups
  keywords: [equal rights, discrimination, racism, inequality, women's rights, minorities, diversity, inclusion]
- name: taxation
  description: Taxes, and how much of one's income they take
  keywords: [taxes, income tax, tax bill, property tax, sales tax, tax rate, tax refund]
personas: [struggling student, business owner, tired parent, activist, retired teacher, tech worker, nurse]
styles: [sarcastic, hopeful, angry, news-like, slang, formal]
